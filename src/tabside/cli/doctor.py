"""`tabside doctor`."""

import shutil
import webbrowser
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Annotated

import typer

from tabside.answers.assistant import Assistant
from tabside.answers.cloud.setup import find_endpoint
from tabside.bundle import require_bundle
from tabside.cli import options
from tabside.cli.console import err, out, printable
from tabside.errors import TabsideError
from tabside.index import encoders
from tabside.models import catalogue
from tabside.models.library import cache_folder, prepared
from tabside.routing.state import AppState
from tabside.server.background import BackgroundTasks
from tabside.server.running import in_background
from tabside.settings import MODEL_ROLES, NO_WRITER, OfferedRole, for_actions
from tabside.store.sites import Site
from tabside.store.store import DATABASE_FILE, Store

Check = tuple[str, Callable[[], object]]


def doctor(
    data: options.Data = options.DEFAULT_DATA,
    database: options.DatabaseUrl = None,
    browser: Annotated[
        bool, typer.Option("--browser", help="Open a page that tries the models on this device.")
    ] = False,
    writer: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="The model for that page to try.")
    ] = None,
) -> None:
    """Check this installation, or a browser."""
    if browser or writer:
        _open_page(writer)
        return
    faults = 0
    for name, check in _checks(data, database):
        try:
            out.print(printable(f"ok     {name}: {check() or 'yes'}"))
        except TabsideError as error:
            out.print(printable(f"FAULT  {name}: {error}"), style="red")
            faults += 1
    if faults:
        raise typer.Exit(1)


def _checks(data: Path, database: str | None) -> Iterator[Check]:
    yield "Browser bundle", require_bundle
    yield "Model cache", _cache
    if database is None and not (data / DATABASE_FILE).is_file():
        yield "Store", lambda: f"none yet in {data}"
        return
    store = Store(data, database)
    yield "Cloud model", lambda: getattr(find_endpoint(store), "model", "none")
    for site in store.sites.all():
        yield from _site_checks(store, site)


def _cache() -> str:
    existing = next(path for path in (cache_folder(), *cache_folder().parents) if path.exists())
    return f"{cache_folder()}, with {shutil.disk_usage(existing).free / 1e9:.0f} GB free"


def _site_checks(store: Store, site: Site) -> Iterator[Check]:
    def index() -> str:
        if error := (store.jobs.get(site).result or {}).get("error"):
            raise TabsideError(f"the last run stopped. {error}")
        if not (live := store.indexes.live(site.id)):
            return "empty"
        encoders.embedder_of(live)
        pending = store.vectors.count_pending(live)
        return f"{store.passages.count(live):,} passages by {live.profile}, {pending:,} pending"

    def writers() -> str:
        names = dict.fromkeys(
            [*map(site.settings.model_for, MODEL_ROLES), for_actions(site.settings.writer)]
        )
        profiles = [
            each
            for name in names
            if name != NO_WRITER
            for each in catalogue.with_verifier(catalogue.find(name))
        ]
        return (
            ", ".join(p.label + ("" if prepared(p) else " (not prepared)") for p in profiles)
            or "none"
        )

    yield f"Index of {site.name}", index
    yield f"Writers of {site.name}", writers


def _open_page(writer: str | None) -> None:
    require_bundle()
    overrides: dict[OfferedRole, str] = {"tuned": NO_WRITER}
    if profile := catalogue.writer(writer) if writer else None:
        name = profile.name if profile.files else NO_WRITER
        on_cpu = name if profile.engine == "gguf" and not profile.answers_only else NO_WRITER
        overrides |= {
            "writer": name,
            "mobile_writer": name,
            "cpu_writer": on_cpu,
            "actions_writer": NO_WRITER,
        }
    with TemporaryDirectory() as scratch:
        store = Store(Path(scratch))
        store.sites.ensure("default")
        state = AppState(
            store, Assistant(store), "default", preparing_writers=True, writers=overrides
        )
        with in_background(state) as url:
            BackgroundTasks(state, lambda line: err.print(printable(line))).start()
            out.print(f"The page is at {url}/doctor. Press Ctrl+C when you are done.", style="bold")
            webbrowser.open(f"{url}/doctor")
            Event().wait()
