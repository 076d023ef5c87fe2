"""Puts many unrelated prompts to a model in one tab, and prints how its memory grows.

python benchmarks/endurance.py MODEL [--cpu] [--prompts 1000]
"""

import subprocess
import tempfile
from pathlib import Path

import typer
from speed.run import BUILT, build

from tabside.answers.assistant import Assistant
from tabside.chromium import launch
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.routing.state import AppState
from tabside.server.running import in_background
from tabside.store.store import Store


def megabytes_after(page, prompts):
    """Of the tab's and the GPU's processes. A page's own measure never returns beside wllama."""
    page.evaluate("count => page.prompt(count)", prompts)
    page.request_gc()
    session = page.context.browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    ids = [str(each["id"]) for each in processes if each["type"] in ("renderer", "GPU")]
    sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", ",".join(ids)])
    return sum(map(int, sizes.split())) / 1000


def main(
    model: str,
    cpu: bool = False,
    prompts: int = 1000,
    chromium: Path | None = None,
    rebuild: bool = True,
):
    if rebuild:
        build()
    prepare(profile := catalogue.writer(model))
    role = "cpu_writer" if cpu else "writer"
    with tempfile.TemporaryDirectory() as data:
        store = Store(Path(data))
        store.sites.ensure("default")
        state = AppState(store, Assistant(store), "default", writers={role: profile.name})
        with in_background(state) as url, launch(chromium) as browser:
            browser.route("**/plain/*", lambda r: r.fulfill(path=BUILT / Path(r.request.url).name))
            page = browser.pages[0]
            page.goto(f"{url}/doctor")
            load = "async r => (window.page = await import('/plain/endurance.js')).load(r)"
            page.evaluate(load, role)
            used = [megabytes_after(page, prompts // 10)]
            for done in range(2, 11):
                used.append(megabytes_after(page, prompts // 10))
                print(f"{done * prompts // 10}: {used[-1]:.0f} MB, {used[-1] / used[0]:.3f} times")


if __name__ == "__main__":
    typer.run(main)
