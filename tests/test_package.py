"""Real builds, each from a copy of the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent


@pytest.fixture
def checkout(tmp_path):
    copy = tmp_path / "checkout"
    built = shutil.ignore_patterns("node_modules", "__pycache__")
    for folder in ("src", "web"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=built)
    for file in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / file, copy)
    shutil.rmtree(copy / "src/tabside/static", ignore_errors=True)
    return copy


def build(project, target, *, node=True):
    return subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "--target", target],
        cwd=project,
        env=os.environ if node else {**os.environ, "PATH": str(project)},
        capture_output=True,
        text=True,
    )


def built(project, target, **options):
    result = build(project, target, **options)
    assert result.returncode == 0, result.stderr
    [artifact] = (project / "dist").iterdir()
    return artifact


def assert_holds_bundle(wheel):
    static = zipfile.Path(wheel, "tabside/static/")
    assets = re.findall(r'"static/([^"]+)"', (static / "panel.html").read_text())
    assert len(assets) == 2
    assert all((static / name).exists() for name in ["tabside.js", *assets])
    assert any(file.name.endswith(".wasm") for file in (static / "assets").iterdir())
    notices = (static / "NOTICES.txt").read_text()
    for name in ("preact", "@wllama/wllama", "llama.cpp"):
        assert re.search(rf"^{name}.*\n=+\n\n\S", notices, re.MULTILINE)


def test_a_wheel_from_a_checkout_holds_a_fresh_bundle(checkout):
    stale = checkout / "src/tabside/static/assets/stale.js"
    stale.parent.mkdir(parents=True)
    stale.write_text("left by an earlier build")
    wheel = built(checkout, "wheel")
    assert_holds_bundle(wheel)
    assert not zipfile.Path(wheel, "tabside/static/assets/stale.js").exists()
    assert not (checkout / "web/node_modules").exists()


def test_a_source_distribution_becomes_a_wheel_without_node(checkout, tmp_path):
    """The test above builds the real bundle. Here one small file stands in for its 100 MB."""
    (checkout / "web/package.json").write_text('{"scripts": {"build": "node build.mjs"}}')
    (checkout / "web/package-lock.json").write_text('{"lockfileVersion": 3, "packages": {}}')
    (checkout / "web/build.mjs").write_text(
        'import { cpSync } from "node:fs"; cpSync("build.mjs", "../src/tabside/static/tabside.js");'
    )
    with tarfile.open(built(checkout, "sdist")) as sdist:
        for member in sdist:
            path = tmp_path / "unpacked" / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(sdist.extractfile(member).read())
    [project] = (tmp_path / "unpacked").iterdir()
    wheel = built(project, "wheel", node=False)
    assert "cpSync" in zipfile.Path(wheel, "tabside/static/tabside.js").read_text()


def test_an_editable_install_builds_in_place_and_keeps_node_modules(checkout):
    modules = checkout / "web/node_modules"
    modules.mkdir()
    for package in (ROOT / "web/node_modules").iterdir():
        (modules / package.name).symlink_to(package)
    (modules / "kept").touch()
    built(checkout, "wheel:editable")
    assert (checkout / "src/tabside/static/tabside.js").exists()
    assert (modules / "kept").exists()


def test_a_checkout_without_node_says_what_is_missing(checkout):
    result = build(checkout, "wheel", node=False)
    assert result.returncode != 0
    assert "needs Node 20" in result.stderr
    assert "Traceback" not in result.stderr
