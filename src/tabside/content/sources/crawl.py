"""Reads a website, from its start page and its sitemaps."""

from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import replace

from tabside.content import versions
from tabside.content.extract import formats
from tabside.content.extract.page import NOINDEX, Page, UnreadableError
from tabside.content.sources import urls
from tabside.content.sources.documents import OVER_LIMIT, DocumentBuilder
from tabside.content.sources.fetch import USER_AGENT, FetchedPage, Fetcher, FetchError
from tabside.content.sources.frontier import Frontier
from tabside.content.sources.outage import raise_if_site_down
from tabside.content.sources.patterns import excluded, included
from tabside.content.sources.scripts import Draw, drawing
from tabside.content.sources.sitemaps import listed_pages
from tabside.content.sources.source import Failed, ReadResult, Skipped
from tabside.errors import TabsideError
from tabside.store.sources import SourceOptions
from tabside.text.document import Document

# After this many failures in a row the site is down, or has asked to be left alone.
_MAX_CONSECUTIVE_FAILURES = 20


def crawl(start: str, options: SourceOptions, known: Collection[str]) -> Iterator[ReadResult]:
    with (
        closing(Fetcher(options.delay, options.public_only)) as fetcher,
        drawing(options) as draw,
    ):
        first = _open(fetcher, start)
        raise_if_site_down(fetcher, start, first, sorted(known), draw)
        scope, missing = urls.CrawlScope.around(start, first.url), set(known)
        for outcome in _Crawl(fetcher, scope, options, draw).run(first, known):
            if not isinstance(outcome, Skipped):
                missing.discard(outcome.url)
            yield outcome
        if missing:
            # Pages are missing, so check that the site did not go down or block us during the
            # crawl.
            raise_if_site_down(fetcher, start, _open(fetcher, start), sorted(known), draw)


def _open(fetcher: Fetcher, start: str) -> FetchedPage:
    try:
        reply = fetcher.follow(start, fetcher.allows) if fetcher.allows(start) else None
    except FetchError as error:
        raise TabsideError(f"Cannot read {start}: {error}.") from None
    if reply is None or reply.redirect:
        raise TabsideError(
            f"robots.txt forbids reading {start}; allow the user agent {USER_AGENT}."
        )
    if reply.status != 200:
        raise TabsideError(f"Cannot read {start}: HTTP {reply.status}.")
    return reply


class _Crawl:
    def __init__(
        self, fetcher: Fetcher, scope: urls.CrawlScope, options: SourceOptions, draw: Draw
    ) -> None:
        self._fetcher = fetcher
        self._draw = draw
        self._scope = scope
        self._options = options
        self._frontier = Frontier()
        self._documents = DocumentBuilder()
        self._fetched = 1
        self._failures_in_a_row = 0
        # Pages that name another as canonical, held until that one is known to be indexed.
        self._non_canonical: list[tuple[str, str, Page]] = []

    def run(self, first: FetchedPage, known: Collection[str]) -> Iterator[ReadResult]:
        earlier = {urls.identity(url): url for url in sorted(known)}
        indexed: set[str] = set()
        complete = True
        self._frontier.claim(first.url)

        def track(outcomes: Iterator[ReadResult]) -> Iterator[ReadResult]:
            nonlocal complete
            for outcome in outcomes:
                page = urls.identity(outcome.url)
                if isinstance(outcome, Document):
                    indexed.add(page)
                elif isinstance(outcome, Failed) or outcome == Skipped(outcome.url, OVER_LIMIT):
                    complete = False
                    if page in earlier:
                        outcome = Failed(earlier[page], getattr(outcome, "reason", OVER_LIMIT))
                yield outcome

        yield from track(self._read(first))
        yield from track(self._read_sitemaps())
        yield from track(self._drain())
        if not complete or not indexed:
            # A page that failed may have held the only link to a known page, so queue those
            # directly.
            for url in earlier.values():
                self._queue(url)
            yield from track(self._drain())
        for url, canonical, page in self._non_canonical:
            if urls.identity(canonical) in indexed:
                yield Skipped(url, "has another canonical URL")
            else:
                yield self._documents.make(url, page)
        yield from (Skipped(url, "endless series of links") for url in self._frontier.refused())

    def _read_sitemaps(self) -> Iterator[ReadResult]:
        for entry in listed_pages(self._fetcher, self._scope):
            if isinstance(entry, Failed):
                yield entry
            else:
                self._queue(entry)

    def _queue(self, url: str, linked_from: str = "") -> None:
        url = self._scope.with_own_origin(url)
        if url in self._scope and not urls.is_asset(url):
            self._frontier.add(url, linked_from)

    def _drain(self) -> Iterator[ReadResult]:
        while self._frontier.waiting:
            url = self._frontier.waiting.popleft()
            if reason := self._skip_reason(url):
                yield Skipped(url, reason)
            elif self._fetched >= self._options.max_pages:
                yield Skipped(url, OVER_LIMIT)
            elif self._failures_in_a_row >= _MAX_CONSECUTIVE_FAILURES:
                yield Failed(url, "site stopped answering")
            else:
                self._fetched += 1
                self._failures_in_a_row += 1
                yield from self._visit(url)

    def _skip_reason(self, url: str) -> str:
        if excluded(self._options, *self._scope.names(url)):
            return "excluded by pattern"
        if urls.suffix(url) in formats.UNSUPPORTED:
            return "unsupported file type"
        return "" if self._fetcher.allows(url) else "forbidden by robots.txt"

    def _visit(self, url: str) -> Iterator[ReadResult]:
        """Fetch a page. Where it redirects to another, that one takes its place."""
        try:
            reply = self._fetcher.follow(url, lambda target: self._may_follow(url, target))
        except FetchError as error:
            yield Failed(url, str(error))
            return
        if reply.status < 500 and reply.status != 429:
            self._failures_in_a_row = 0
        if reply.redirect:
            self._queue(reply.redirect, url)
            inside = self._scope.with_own_origin(reply.redirect) in self._scope
            yield Skipped(url, "redirects elsewhere" if inside else "redirects out of scope")
        elif reply.gone_reason:
            yield Skipped(url, reply.gone_reason)
        elif reply.status != 200:
            yield Failed(url, f"HTTP {reply.status}")
        else:
            yield from self._read(reply)

    def _may_follow(self, url: str, target: str) -> bool:
        """Follows a redirect at once only to the same page, such as /a to /a/.

        Others are queued.
        """
        same_page = urls.identity(target) == urls.identity(url)
        return same_page and not self._skip_reason(target)

    def _read(self, reply: FetchedPage) -> Iterator[ReadResult]:
        url = reply.url
        if formats.media_type(_content_type(reply)) not in formats.SUFFIXES.values():
            return
        try:
            reply = self._draw(reply)
            page = formats.extract(reply.body, _content_type(reply), self._options.selector)
        except UnreadableError as error:
            yield Failed(url, str(error))
            return
        robots_rules = reply.robots_rules
        base = urls.normalise(page.base, url) or url
        for link in () if "nofollow" in robots_rules else page.links:
            if target := urls.normalise(link, base):
                self._queue(target, url)
        page = replace(page, links=(), lang=page.lang or reply.headers.get("content-language", ""))
        names = self._scope.names(url)
        if excluded(self._options, *names) or not included(self._options, *names):
            yield Skipped(url, "excluded by pattern")
        elif "noindex" in robots_rules:
            yield Skipped(url, NOINDEX)
        elif canonical := self._canonical(url, urls.normalise(page.canonical or url, base)):
            self._queue(canonical, url)
            self._non_canonical.append((url, canonical, page))
        else:
            yield self._documents.make(url, page)

    def _canonical(self, url: str, named: str | None) -> str | None:
        """The other page of this site that this one claims to be a copy of."""
        if not named or (named := self._scope.with_own_origin(named)) not in self._scope:
            return None
        page, home = urls.identity(named), urls.identity(self._scope.origin + self._scope.folder)
        # Some templates wrongly give the home page as every page's canonical URL.
        mistaken = page == home != urls.identity(url.partition("?")[0])
        # An older version names the newest as canonical, and is no copy of it.
        other_version = versions.parse(named).version != versions.parse(url).version
        return None if mistaken or other_version or page == urls.identity(url) else named


def _content_type(reply: FetchedPage) -> str:
    """The declared type, or the file name's where the server did not know."""
    declared: str = reply.headers.get("content-type", "")
    if formats.media_type(declared) in ("", "application/octet-stream"):
        return formats.SUFFIXES.get(urls.suffix(reply.url), declared or "text/html")
    return declared
