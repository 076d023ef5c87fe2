"""What the browser benchmarks share: their scripts, and a page that has a model to load."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tabside.answers.assistant import Assistant
from tabside.chromium import launch
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.routing.state import AppState
from tabside.server.running import in_background
from tabside.store.store import Store

HERE = Path(__file__).parent
BUILT = HERE / "built"
SCRIPTS = ("engines", "kernels", "plain")
SOFTWARE_GPU = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension",
]


def build():
    esbuild = HERE.parents[1] / "web/node_modules/.bin/esbuild"
    options = ["--bundle", "--splitting", "--format=esm", "--loader:.wasm=file"]
    entries = [HERE / f"{name}.js" for name in SCRIPTS]
    subprocess.run(
        [esbuild, *entries, *options, "--log-level=error", f"--outdir={BUILT}"], check=True
    )


def add_scripts(frame):
    """Each script becomes a global of its own name."""
    frame.page.context.route(
        "**/benchmark/*", lambda route: route.fulfill(path=BUILT / Path(route.request.url).name)
    )
    for name in SCRIPTS:
        frame.evaluate(f"async () => {{ window.{name} = await import('/benchmark/{name}.js') }}")


@contextmanager
def model_page(model, role, chromium, flags=()):
    """Yields a page of a server that has this model, and the model's files."""
    artifact = prepare(profile := catalogue.writer(model))
    with tempfile.TemporaryDirectory() as data:
        store = Store(Path(data))
        store.sites.ensure("default")
        state = AppState(store, Assistant(store), "default", writers={role: profile.name})
        with in_background(state) as url, launch(chromium, flags=flags) as browser:
            page = browser.pages[0]
            page.goto(f"{url}/doctor")
            add_scripts(page.main_frame)
            yield page, [artifact.folder / file.name for file in artifact.files]
