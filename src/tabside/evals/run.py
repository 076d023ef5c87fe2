"""Asks a site the questions that have no reply yet."""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from tabside.answers.assistant import Assistant
from tabside.answers.cloud.setup import find_endpoint
from tabside.answers.messages import AskRequest, SearchRequest
from tabside.errors import TabsideError
from tabside.evals.cases import QuestionCase
from tabside.evals.options import BrowserOptions
from tabside.evals.results import Result, Results, Setup, Tier
from tabside.models import catalogue
from tabside.settings import NO_WRITER
from tabside.store.sites import Site
from tabside.store.store import Store

# Enough passages to hold ten distinct pages.
_SEARCH_DEPTH = 50


class Asker(Protocol):
    @property
    def adapter(self) -> str | None: ...

    def ask(self, case: QuestionCase) -> dict[str, Any]: ...


@dataclass(frozen=True, slots=True)
class _InProcess:
    assistant: Assistant
    site: Site
    search: bool
    adapter: None = None

    def ask(self, case: QuestionCase) -> dict[str, Any]:
        if self.search:
            request = SearchRequest(**case.asked(), limit=_SEARCH_DEPTH)
            return self.assistant.search(self.site, request).model_dump(mode="json")
        return self.assistant.ask(self.site, AskRequest(**case.asked())).model_dump(mode="json")


def plan(
    store: Store,
    site: Site,
    *,
    search: bool,
    tier: Tier,
    browser: bool,
    writer: str | None,
    cpu: bool,
) -> Setup:
    """Resolves the command's options into the setup for this site."""
    index = store.indexes.live(site.id)
    if index is None:
        raise TabsideError(f"The site {site.name!r} is not indexed yet. Add --source FOLDER_OR_URL")
    settings = site.settings.model_dump(mode="json", exclude_defaults=True)
    pages = sorted(
        (path, page.hash)
        for source in store.sites.sources(site)
        for path, page in store.pages.versions(site, source.location).items()
    )
    return Setup(
        route="search" if search else "ask",
        tier=tier,
        browser=not search and (browser or tier != "quote" or settings.get("privacy") == "device"),
        writer=choose_writer(store, site, tier, writer, cpu),
        cpu=cpu,
        site=site.name,
        embedding=index.profile,
        settings=settings,
        content=hashlib.sha256(repr(pages).encode()).hexdigest()[:12],
    )


def choose_writer(
    store: Store, site: Site, tier: Tier, writer: str | None, cpu: bool
) -> str | None:
    if tier == "device":
        writer = writer or (site.settings.cpu_writer if cpu else site.settings.writer)
        if writer == NO_WRITER:
            raise TabsideError("The site offers no model. Name one with --writer PROFILE")
        return catalogue.writer(writer).name
    if tier == "cloud":
        if not (endpoint := find_endpoint(store)):
            raise TabsideError("--tier cloud needs TABSIDE_CLOUD_URL and TABSIDE_CLOUD_MODEL")
        if site.settings.privacy == "device":
            raise TabsideError("A site whose privacy is device offers no cloud model")
        return endpoint.model
    return None


def run(
    store: Store,
    site: Site,
    cases: Sequence[QuestionCase],
    results: Results,
    options: BrowserOptions,
    status: Callable[[str], None],
) -> None:
    """Add a result for each case that lacks one."""
    waiting = [*{case.key: case for case in cases if case.key not in results.by_key}.values()]
    if not waiting:
        return
    with _asker(store, site, results.setup, options, status) as asker:
        for number, case in enumerate(waiting, 1):
            status(f"Asking question {number:,} of {len(waiting):,}")
            started = time.perf_counter()
            try:
                reply = asker.ask(case)
            except TabsideError as error:
                raise TabsideError(
                    f"Stopped at the question on line {case.line}. {error}"
                ) from None
            result = Result(
                key=case.key,
                id=case.id,
                question=case.question,
                reply=reply,
                seconds=round(time.perf_counter() - started, 4),
                adapter=asker.adapter,
                setup=results.setup,
            )
            results.add(result)


@contextmanager
def _asker(
    store: Store, site: Site, setup: Setup, options: BrowserOptions, status: Callable[[str], None]
) -> Iterator[Asker]:
    if not setup.browser:
        yield _InProcess(Assistant(store), site, setup.route == "search")
        return
    with requiring_playwright():
        from tabside.evals.browser_setup import open_widget
    with open_widget(store, site, setup, options, status) as driver:
        yield driver


@contextmanager
def requiring_playwright() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if not str(error.name).startswith("playwright"):
            raise
        raise TabsideError(
            "This run needs Playwright. In Tabside's folder, run: pip install '.[eval]'"
        ) from None
