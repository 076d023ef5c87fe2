"""Writes out the pages that a site's rows point into."""

import shutil
import subprocess
import tomllib
from pathlib import Path

from tabside.errors import TabsideError
from tabside.tuning.judge.rows import ROWS, TrainingSite


def write_pages(site: TrainingSite, folder: Path, packages: Path) -> None:
    """`packages` keeps the Debian packages of manuals, unpacked."""
    for slug, markdown in site.pages.items():
        if slug:
            path = folder / f"{slug}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"---\nlang: {site.lang}\n---\n{markdown}", "utf-8")
    if not site.pages:
        manual = tomllib.loads((ROWS / "manuals.toml").read_text("utf-8"))[site.name]
        root = _unpacked(manual["package"], packages) / manual["folder"]
        for path in (path for pattern in manual["pages"] for path in root.glob(pattern)):
            copy = folder / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def _unpacked(package: str, packages: Path) -> Path:
    folder = packages / package
    if not (folder / "usr").is_dir():
        folder.mkdir(parents=True, exist_ok=True)
        try:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
            subprocess.run(["dpkg", "-x", *folder.glob("*.deb"), folder], check=True)
        except (OSError, subprocess.CalledProcessError):
            raise TabsideError(
                f"Cannot fetch Debian 12's package {package}. Unpack it into {folder}"
            ) from None
    return folder
