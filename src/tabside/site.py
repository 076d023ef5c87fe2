"""`tabside.Site`, the Python API, which the commands use too."""

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import ValidationError

from tabside.admin.content import remove_source
from tabside.admin.jobs import run_job
from tabside.admin.settings import configure
from tabside.admin.sources import plan_source
from tabside.answers.activation import withdraw_outdated
from tabside.answers.assistant import Assistant
from tabside.answers.cloud.setup import find_endpoint
from tabside.answers.context import SiteContext
from tabside.answers.messages import (
    AskRequest,
    FoundPassage,
    Question,
    Reply,
    SearchRequest,
    describe_problem,
)
from tabside.content.sources.read import locate
from tabside.errors import TabsideError
from tabside.index.build import Indexer
from tabside.index.report import IndexProgress, IndexReport
from tabside.models import catalogue
from tabside.settings import Settings
from tabside.store.store import Store

if TYPE_CHECKING:
    from starlette.types import ASGIApp

_Request = TypeVar("_Request", bound=Question)


class Site:
    """One site in a data folder. Threads may share it, and a failure raises `TabsideError`.

    Nothing is written until the site is first indexed, configured or served.
    """

    def __init__(
        self, data: str | Path = ".tabside", name: str = "default", *, database: str | None = None
    ) -> None:
        self.data, self.name, self._database = Path(data), name, database
        self._opened: tuple[Store, Assistant] | None = None
        self._opening, self._closed = threading.Lock(), threading.Event()

    def index(
        self,
        source: str | Path | None = None,
        *,
        embedding: str | None = None,
        include: Iterable[str] | None = None,
        exclude: Iterable[str] | None = None,
        selector: str | None = None,
        max_pages: int | None = None,
        delay: float | None = None,
        base_url: str | None = None,
        wordpress: bool | None = None,
        render: bool | None = None,
        progress: IndexProgress | None = None,
    ) -> IndexReport:
        """Indexes a folder or a URL, or syncs every source. A source remembers its options."""
        if embedding:
            catalogue.embedder(embedding)
        if (max_pages is not None and max_pages < 1) or (delay or 0) < 0:
            raise TabsideError("max_pages must be 1 or more, and delay must not be negative")
        given = {
            "include": _patterns(include),
            "exclude": _patterns(exclude),
            "selector": selector,
            "max_pages": max_pages,
            "delay": delay,
            "wordpress": wordpress,
            "render": render,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        if source is None and (changes or base_url):
            raise TabsideError("Name the source that these options are for")
        location = None if source is None else locate(str(source))
        context = self._context(create=bool(location))
        store, site = context.store, context.site
        if location:
            sources = [plan_source(store, site, location, changes, base_url)]
        elif not (sources := store.sites.sources(site)):
            raise TabsideError("Name a folder or a URL: tabside index SOURCE")
        report = Indexer(store, site, embedding, progress or IndexProgress()).run(sources)
        report.sources = [each.location for each in sources]
        report.notices += withdraw_outdated(context)
        return report

    @property
    def sources(self) -> list[str]:
        """The folders and URLs that have been indexed."""
        context = self._context()
        return [
            each.location for each in context.store.sites.sources(context.site) if each.is_synced
        ]

    def forget(self, source: str | Path) -> list[str]:
        """Removes a source and its pages. Returns notices for the owner."""
        context, source = self._context(), str(source)
        known = {s.location: s for s in context.store.sites.sources(context.site) if s.is_synced}
        # The folder may have been deleted, so do not require it to exist.
        location = locate(source) if "://" in source else str(Path(source).expanduser().resolve())
        if location not in known:
            raise TabsideError(
                f"{source} is not among the site's sources: {', '.join(known) or 'none'}"
            )
        return self._finish(context, remove_source(context, known[location]))

    def ask(
        self,
        question: str,
        *,
        history: Iterable[tuple[str, str]] = (),
        lang: str | None = None,
        prefix: str = "",
        page: str = "",
    ) -> Reply:
        """The site's own section in answer. `history` has earlier questions with their answers."""
        request = _request(AskRequest, question, history, lang=lang, prefix=prefix, page=page)
        context = self._context()
        # A server may answer from a slightly old index during a sync, but a script must not.
        context.assistant.corpus(context.site, fresh=True)
        return context.assistant.ask(context.site, request)

    def search(
        self,
        question: str,
        *,
        limit: int | None = None,
        lang: str | None = None,
        prefix: str = "",
        page: str = "",
    ) -> list[FoundPassage]:
        """The passages that best match, best first."""
        request = _request(
            SearchRequest, question, (), limit=limit, lang=lang, prefix=prefix, page=page
        )
        context = self._context()
        context.assistant.corpus(context.site, fresh=True)
        return context.assistant.search(context.site, request).passages

    @property
    def settings(self) -> Settings:
        return self._context().site.settings

    def configure(self, **changes: Any) -> list[str]:
        """Changes settings. Returns notices for the owner."""
        context = self._context(create=True)
        return self._finish(context, configure(context, changes))

    def app(self, *, roots: Sequence[Path] = (), cdn: str = "") -> "ASGIApp":
        """The whole server, to run or to mount under a path. The arguments are as for `serve`."""
        from tabside.server.mounted import mounted_app

        context = self._context(create=True)
        return mounted_app(context, self._closed, roots, cdn)

    def close(self) -> None:
        """Ends an app's background work, and closes the database."""
        self._closed.set()
        if self._opened:
            self._opened[0].database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _context(self, create: bool = False) -> SiteContext:
        with self._opening:
            if not self._opened:
                store = (Store if create else Store.existing)(self.data, self._database)
                self._opened = store, Assistant(store)
        store, assistant = self._opened
        site = (store.sites.ensure if create else store.sites.get)(self.name)
        return SiteContext(store, assistant, site, find_endpoint(store))

    def _finish(self, context: SiteContext, notices: list[str]) -> list[str]:
        """Runs any indexing job that a change has queued."""
        result = run_job(context.reloaded()) or {}
        if "error" in result:
            raise TabsideError(f"The change is saved, but is not indexed yet. {result['error']}")
        return [*notices, *result.get("notices", ())]


def _patterns(given: Iterable[str] | None) -> tuple[str, ...] | None:
    return (
        None if given is None else tuple(filter(None, [given] if isinstance(given, str) else given))
    )


def _request(
    kind: type[_Request], question: str, history: Iterable[tuple[str, str]], **fields: Any
) -> _Request:
    turns = [{"question": asked, "answer": answer} for asked, answer in history]
    try:
        return kind.model_validate({"question": question, "history": turns, **fields})
    except ValidationError as error:
        raise TabsideError(describe_problem(error.errors()[0])) from None
