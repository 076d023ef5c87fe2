import shutil
import subprocess
from pathlib import Path

import pytest
from chromium_flags import SOFTWARE_GPU
from engines.stage import Stage
from playwright.sync_api import sync_playwright

from tabside.chromium import DISABLED_FEATURES

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def engine_bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    esbuild = HERE.parents[1] / "web/node_modules/.bin/esbuild"
    options = ["--bundle", "--minify", "--splitting", "--format=esm", "--loader:.wasm=file"]
    options += ["--log-level=warning"]
    subprocess.run([esbuild, HERE / "page.js", *options, f"--outdir={folder}"], check=True)
    return folder


@pytest.fixture
def stage(engine_bundle):
    """Each test gets its own port, and so an origin with empty storage."""
    with Stage(engine_bundle) as server:
        yield server


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """A browser with a profile on disk, since a private one has little storage."""
    folder = tmp_path_factory.mktemp("profile")
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            folder,
            executable_path=shutil.which("chromium"),
            args=[*SOFTWARE_GPU, DISABLED_FEATURES],
        )
        yield context
        context.close()
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def tab(stage, profile):
    frame = stage.open(profile)
    yield frame
    frame.page.close()
