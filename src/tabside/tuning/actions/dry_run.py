"""Runs cases through the Actions module and the app's own handlers, in Chromium."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from playwright.sync_api import Error, Page
from uvicorn import Config, Server

from tabside.bundle import STATIC, require_bundle
from tabside.chromium import launch
from tabside.errors import TabsideError
from tabside.network import on_loopback
from tabside.tuning.actions.synthesis import Draft

# Values cross as JSON text, which is many times faster than Playwright's own encoding.
_START = """async ([module, given]) => {
    const {DryRun} = await import("/tabside/dry-run.js");
    const {open} = await import(module);
    if (typeof open !== "function") throw new Error("it exports no function named open");
    window.dryRun = new DryRun(open, ...JSON.parse(given));
    return JSON.stringify(dryRun.snapshots());
}"""
_CHECK = "async (cases) => JSON.stringify(await dryRun.check(JSON.parse(cases)))"


class DryRun:
    def __init__(self, page: Page, module: str, manifest: Any, states: Sequence[Any]) -> None:
        self._page = page
        given = json.dumps([manifest, [json.dumps(state) for state in states]])
        self.snapshots: list[dict[str, Any]] = json.loads(page.evaluate(_START, [module, given]))

    def check(self, drafts: Sequence[Draft]) -> list[dict[str, str]]:
        """For each, its `prompt` and `output`, or its `fault`."""
        cases = json.dumps([draft._asdict() for draft in drafts])
        results: list[dict[str, str]] = json.loads(self._page.evaluate(_CHECK, cases))
        return results


@contextmanager
def start_dry_run(
    app: Path, manifest: Any, states: Sequence[Any], chromium: Path | None
) -> Iterator[DryRun]:
    require_bundle()
    files = FastAPI()
    files.mount("/tabside", StaticFiles(directory=STATIC / "tune"))
    files.mount("/app", StaticFiles(directory=app.parent))
    server = Server(Config(files, log_config=None, access_log=False))
    with on_loopback(server) as url, launch(chromium) as browser:
        page = browser.pages[0]
        try:
            page.goto(url)
            yield DryRun(page, f"/app/{quote(app.name)}", manifest, states)
        except Error as error:
            reason = error.message.partition("\n")[0].split(": ", 1)[-1]
            raise TabsideError(f"Cannot run {app}: {reason}") from None
