"""Builds the browser bundle into wheels, source distributions and editable installs."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

STATIC = "src/tabside/static"


class BundleHook(BuildHookInterface):
    scratch: Path | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            self.build_bundle(root / "web")
            return
        # A source distribution has a PKG-INFO and already holds the bundle.
        if not (root / "PKG-INFO").exists():
            # A copy leaves the checkout's node_modules alone and its old builds out.
            self.scratch = root = Path(tempfile.mkdtemp(prefix="tabside-"))
            skip = shutil.ignore_patterns("node_modules")
            shutil.copytree(Path(self.root, "web"), root / "web", ignore=skip)
            self.build_bundle(root / "web")
        destination = "tabside/static" if self.target_name == "wheel" else STATIC
        build_data["force_include"][str(root / STATIC)] = destination

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)

    def build_bundle(self, web: Path) -> None:
        npm = shutil.which("npm")
        if npm is None:
            self.app.abort(
                "Building Tabside from a checkout needs Node 20.11 or later, and npm is not on "
                "PATH. Install Node, or install a Tabside wheel, which needs none."
            )
        # The bundler is a dev dependency, which NODE_ENV=production would leave out.
        install = [] if (web / "node_modules").exists() else [["ci", "--include=dev"]]
        for arguments in [*install, ["run", "build"]]:
            if subprocess.run([npm, *arguments], cwd=web).returncode:
                self.app.abort(f"`npm {' '.join(arguments)}` failed in web/; its output is above.")
