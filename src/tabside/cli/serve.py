"""`tabside serve` and `tabside demo`."""

import os
import re
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from tabside.answers.assistant import Assistant
from tabside.bundle import require_bundle
from tabside.cli import options
from tabside.cli.console import err, out, printable
from tabside.cli.desk import desk_of, warn
from tabside.cli.progress import TerminalWatcher, print_report
from tabside.cloud.endpoint import Endpoint
from tabside.errors import TabsideError
from tabside.index.build import Indexer, Report
from tabside.models import catalogue
from tabside.owner.changes import configure
from tabside.owner.sources import plan_source
from tabside.server import preview
from tabside.server.admin.sign_in import SETUP
from tabside.server.background import Background
from tabside.server.monitoring import log_as_json
from tabside.server.running import address, listen, web_server
from tabside.server.state import State
from tabside.settings import NO_WRITER, WRITER_ROLES
from tabside.sources.read import locate
from tabside.store.sites import Site, Source
from tabside.store.store import Store

EXAMPLE = Path(__file__).parents[1] / "example"
_EXAMPLE_SETTINGS = {"title": "Wrenwheel Cycles", "contact": "hello@wrenwheel.example"}

# Time for an indexing job to let go of its site, so that another server can go on with it.
_HANDOVER_SECONDS = 5

Port = Annotated[int, typer.Option(metavar="N", envvar="TABSIDE_PORT", help="0 picks a free one.")]
WriterName = Annotated[
    str | None,
    typer.Option(metavar="PROFILE", help="The model offered to visitors with a GPU, or none."),
]


def serve(
    source: Annotated[
        str | None, typer.Argument(help="A folder or a URL to index while serving.")
    ] = None,
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    port: Port = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    embedding: options.Embedding = None,
    database: options.DatabaseUrl = None,
    writer: WriterName = None,
    root: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            envvar="TABSIDE_ROOTS",
            help="Let the admin add folders from here.",
            exists=True,
            file_okay=False,
            resolve_path=True,
        ),
    ] = None,
    cdn: Annotated[
        str, typer.Option(metavar="URL", envvar="TABSIDE_CDN", help="A cache in front of /models.")
    ] = "",
    json_logs: Annotated[
        bool, typer.Option("--json-logs", envvar="TABSIDE_JSON_LOGS", help="Log each request.")
    ] = False,
    tuned: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model from `tabside tune`, or none.")
    ] = None,
) -> None:
    """Serve the widget, the API and the admin for every site in the store."""
    if cdn and not re.fullmatch(r"https?://[\w.:/-]+", cdn):
        raise TabsideError(f"--cdn takes an address such as https://cdn.example.com, not {cdn!r}")
    if json_logs:
        log_as_json()
    changes, cdn = writer_change(writer, tuned=tuned), cdn.rstrip("/")
    run_server(
        data, database, site, host, port, changes, source, embedding, roots=root or (), cdn=cdn
    )


def run_server(
    data: Path,
    database: str | None,
    site: str,
    host: str,
    port: int,
    changes: dict[str, str],
    source: str | None = None,
    embedding: str | None = None,
    page: str = "",
    roots: Sequence[Path] = (),
    cdn: str = "",
) -> None:
    require_bundle()
    location = locate(source) if source is not None else None
    if embedding:
        catalogue.embedder(embedding)
    cloud = Endpoint.from_environment()
    with listen(host, port) as listener:
        store = Store(data, database)
        warn(configure(desk_of(store, store.sites.ensure(site)), changes))
        found = store.sites.get(site)
        sources = [plan_source(store, found, location, {}, None)] if location else []
        state = State(
            store,
            Assistant(store),
            site,
            warming_up=True,
            preparing_writers=True,
            cloud=cloud,
            roots=(*roots,),
            cdn=cdn,
        )
        server = web_server(state)

        def give_up() -> None:
            server.should_exit = True

        behind = _Behind(state, found, sources, embedding, give_up)
        out.print(f"Tabside is at {address(listener)}/{page}", style="bold")
        link = f"{address(listener)}/try/{preview.token(store)}" + (page and f"?page={page}")
        out.print(f"To try it with the models that are not activated yet, open {link}")
        if not page:
            out.print(f"Studio is at {address(listener)}/studio")
            setup = "" if store.accounts.all() else f"/setup?token={store.secrets.issue(SETUP)}"
            verb = "Set up the admin" if setup else "The admin is"
            out.print(f"{verb} at {address(listener)}/admin{setup}")
        if cloud:
            out.print(f"The cloud model is {cloud.model}, for {cloud.daily_tokens:,} tokens a day.")
        with behind.shown():
            threading.Thread(target=behind.run, daemon=True).start()
            # Uvicorn raises the signal again once it has drained.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                server.run([listener])
            for chore in behind.chores[:1]:
                chore.join(_HANDOVER_SECONDS)
    if behind.fatal:
        raise behind.fatal
    # A model may be at work in the other thread, which the interpreter cannot shut down around.
    os._exit(0)


def demo(
    data: options.Data = options.DEFAULT_DATA / "demo",
    port: Port = 8000,
    writer: WriterName = None,
) -> None:
    """Serve the bundled example, a fictional bicycle workshop."""
    store = Store(data)
    store.sites.configure(store.sites.ensure("default"), _EXAMPLE_SETTINGS)
    serve(str(EXAMPLE), data, port=port, embedding="minilm-multi", writer=writer)


def writer_change(writer: str | None, **others: str | None) -> dict[str, str]:
    """The settings that the model flags change. No writer means none for any device."""
    off: dict[str, str] = {role: NO_WRITER for role in WRITER_ROLES if writer == NO_WRITER}
    named = {role: name for role, name in {"writer": writer, **others}.items() if name}
    return {**off, **named}


class _Behind(TerminalWatcher):
    """What goes on behind the server: indexing, warming up, then the standing chores."""

    def __init__(
        self,
        state: State,
        site: Site,
        sources: list[Source],
        embedding: str | None,
        give_up: Callable[[], None],
    ) -> None:
        super().__init__()
        self._state, self._site, self._sources = state, site, sources
        self._embedding, self._give_up = embedding, give_up
        self.fatal: Exception | None = None
        self.chores: list[threading.Thread] = []
        """The first runs the indexing jobs."""

    def run(self) -> None:
        try:
            self._index()
            self.chores = Background(self._state, lambda line: err.print(printable(line))).start()
        except Exception as error:
            self.fatal = error
            self._give_up()
        finally:
            self.finish()

    def searchable(self, report: Report) -> None:
        self._warm_up()
        super().searchable(report)

    def _index(self) -> None:
        store = self._state.store
        live = store.indexes.live(self._site.id)
        if live or not self._sources:
            self._warm_up()
        # With no source, vectors that an interrupted run left undone are still filled in.
        if not self._sources and not (
            live and (self._embedding or store.vectors.count_pending(live))
        ):
            return
        try:
            report = Indexer(store, self._site, self._embedding, self).run(self._sources)
        except TabsideError as error:
            if not store.indexes.live(self._site.id):
                raise
            self._state.warming_up = False
            err.print(printable(f"{error}. Serving the index as it stands."), style="yellow")
        else:
            if self._sources:
                print_report(report)

    def _warm_up(self) -> None:
        for site in self._state.store.sites.all():
            try:
                self._state.assistant.warm_up(site)
            except TabsideError as error:
                err.print(f"{site.name}: {error}", style="yellow")
        self._state.warming_up = False
