"""Start-up work that runs beside the server: index, load the models, then start the jobs."""

import threading
from collections.abc import Callable

from tabside.cli.console import err, printable
from tabside.cli.progress import TerminalProgress, print_report
from tabside.errors import TabsideError
from tabside.index.build import Indexer
from tabside.index.report import IndexReport
from tabside.routing.state import AppState
from tabside.server.background import BackgroundTasks
from tabside.store.sites import Site
from tabside.store.sources import ContentSource


class Startup(TerminalProgress):
    def __init__(
        self,
        state: AppState,
        site: Site,
        sources: list[ContentSource],
        embedding: str | None,
        stop_server: Callable[[], None],
    ) -> None:
        super().__init__()
        self._state, self._site, self._sources = state, site, sources
        self._embedding, self._stop_server = embedding, stop_server
        self.fatal: Exception | None = None
        self.threads: list[threading.Thread] = []
        """The background threads. The first runs the indexing jobs."""

    def run(self) -> None:
        try:
            self._index()
            self.threads = BackgroundTasks(
                self._state, lambda line: err.print(printable(line))
            ).start()
        except Exception as error:
            self.fatal = error
            self._stop_server()
        finally:
            self.finish()

    def searchable(self, report: IndexReport) -> None:
        self._warm_up()
        super().searchable(report)

    def _index(self) -> None:
        store = self._state.store
        live = store.indexes.live(self._site.id)
        if live or not self._sources:
            self._warm_up()
        # Even with no source to read, embed the passages that an interrupted run left pending.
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
