"""Puts many unrelated prompts to a model in one tab, and prints how its memory grows.

python benchmarks/endurance.py MODEL [--cpu] [--prompts 1000]
"""

import tempfile
from pathlib import Path

import typer
from speed.run import BUILT, build

from tabside.evals.chromium import launch
from tabside.models import catalogue
from tabside.models.library import prepare
from tabside.search.assistant import Assistant
from tabside.server.running import in_background
from tabside.server.state import State
from tabside.store.store import Store

PROMPTS = """async (count) => {
    for (let n = 0; n < count; n++) await plain.generate(crypto.randomUUID().repeat(4), 4);
    return (await performance.measureUserAgentSpecificMemory()).bytes;
}"""


def main(model: str, cpu: bool = False, prompts: int = 1000, chromium: Path | None = None):
    build()
    prepare(profile := catalogue.writer(model))
    role = "cpu_writer" if cpu else "writer"
    with tempfile.TemporaryDirectory() as data:
        store = Store(Path(data))
        store.sites.ensure("default")
        state = State(store, Assistant(store), "default", writers={role: profile.name})
        eager = ["--enable-blink-features=ForceEagerMeasureMemory"]
        with in_background(state) as url, launch(chromium, flags=eager) as browser:
            browser.route("**/plain/*", lambda r: r.fulfill(path=BUILT / Path(r.request.url).name))
            page = browser.pages[0]
            page.goto(f"{url}/doctor")
            load = "async r => (window.plain = await import('/plain/plain.js')).load('default', r)"
            page.evaluate(load, role)
            first = page.evaluate(PROMPTS, 20)
            for done in range(1, 5):
                used = page.evaluate(PROMPTS, prompts // 4)
                print(
                    f"{done * prompts // 4}: {used / 1e6:.1f} MB, {used / first:.3f} of the start"
                )


if __name__ == "__main__":
    typer.run(main)
