"""Reads a WordPress site through its REST API.

It never signs in, so drafts, private posts and the text of protected ones are out of its reach.
"""

import hashlib
import html
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

from pydantic import BaseModel, TypeAdapter, ValidationError

from tabside.content.extract import formats
from tabside.content.extract.charset import decode
from tabside.content.extract.html import extract_fragment
from tabside.content.extract.page import NOINDEX, SCRIPTED, Page, UnreadableError, tidy
from tabside.content.sources import urls
from tabside.content.sources.documents import OVER_LIMIT, DocumentBuilder
from tabside.content.sources.fetch import NEEDS_LOGIN, FetchedPage, Fetcher, FetchError
from tabside.content.sources.patterns import excluded, included
from tabside.content.sources.source import Failed, ReadResult, Skipped, Unchanged
from tabside.errors import TabsideError
from tabside.store.sources import SourceOptions
from tabside.text.document import Document

_PER_PAGE = 100
# Media, menus, and the editor's own blocks, templates and fonts.
_NOT_CONTENT = re.compile(r"attachment|nav_menu_item|wp_.*")
T = TypeVar("T")


class _LoginRequiredError(FetchError):
    """A list that is not for the public, such as a contact form's messages."""


class _PostType(BaseModel):
    rest_base: str
    rest_namespace: str = "wp/v2"


class _RenderedText(BaseModel):
    rendered: str = ""
    protected: bool = False


class _Post(BaseModel):
    link: str = ""
    modified_gmt: str | None = None
    title: _RenderedText = _RenderedText()
    content: _RenderedText = _RenderedText()


def read_wordpress(
    home: str, options: SourceOptions, known: Mapping[str, str]
) -> Iterator[ReadResult]:
    with closing(Fetcher(options.delay, options.public_only)) as fetcher:
        yield from _Reader(fetcher, home, options, known).run()


class _Reader:
    def __init__(
        self, fetcher: Fetcher, home: str, options: SourceOptions, known: Mapping[str, str]
    ) -> None:
        self._fetcher, self._options, self._known = fetcher, options, known
        self._home = home.partition("?")[0].rstrip("/") + "/"
        self._documents = DocumentBuilder()
        self._complete = True
        self._site_state = ""

    def run(self) -> Iterator[ReadResult]:
        try:
            types, _ = self._get("/wp/v2/types", dict[str, _PostType])
            home_page = _page(self._fetcher.follow(self._home))
            # The site-wide noindex setting changes no post's date, so it goes into each stamp.
            self._site_state = NOINDEX if home_page.skip == NOINDEX else ""
        except (FetchError, UnreadableError) as error:
            raise TabsideError(f"Cannot read {self._home} as a WordPress site: {error}.") from None
        seen, any_private = set[str](), False
        for name, kind in types.items():
            if _NOT_CONTENT.fullmatch(name):
                continue
            try:
                for post in self._posts(f"/{kind.rest_namespace}/{kind.rest_base}"):
                    if (url := urls.normalise(post.link)) and url not in seen:
                        seen.add(url)
                        yield self._read(url, post, len(seen))
            except _LoginRequiredError:
                any_private = True
            except FetchError as error:
                self._complete = False
                yield Failed(f"{self._home} ({name})", str(error))
        if not self._complete:
            # Without the whole list, a missing post may not have been deleted, so keep it.
            yield from (Failed(url, "list is incomplete") for url in self._known if url not in seen)
        elif any_private:
            yield from (self._check(url) for url in self._known if url not in seen)

    def _check(self, url: str) -> ReadResult:
        """Checks a known post that no list has. It was deleted, or its list now needs a login."""
        try:
            reply = self._fetcher.follow(url)
        except FetchError as error:
            return Failed(url, str(error))
        if reply.gone_reason or urls.identity(reply.url) != urls.identity(url):
            return Skipped(url, reply.gone_reason or "redirects elsewhere")
        return Failed(url, "its list needs a login")

    def _posts(self, route: str) -> Iterator[_Post]:
        query = {"per_page": _PER_PAGE, "orderby": "id", "order": "asc"}
        query["_fields"] = ",".join(_Post.model_fields)
        number, last, totals = 0, 1, set()
        # A short page is not the last: WordPress drops hidden posts after it has counted them.
        while (number := number + 1) <= last:
            posts, headers = self._get(route, list[_Post], page=number, **query)
            pages = headers.get("x-wp-totalpages", "")
            last = int(pages) if pages.isdecimal() else number + (len(posts) == _PER_PAGE)
            totals.add(headers.get("x-wp-total"))
            yield from posts
        # If the total changed while paging, a post may have moved onto a page already read.
        self._complete &= len(totals) == 1

    def _get(self, route: str, shape: type[T], **query: Any) -> tuple[T, Mapping[str, str]]:
        # Unlike /wp-json/, this address works with every kind of permalink.
        reply = self._fetcher.follow(f"{self._home}?{urlencode({'rest_route': route} | query)}")
        if reply.status != 200:
            kind = _LoginRequiredError if reply.gone_reason == NEEDS_LOGIN else FetchError
            raise kind(f"its REST API answers HTTP {reply.status}")
        try:
            return TypeAdapter(shape).validate_json(decode(reply.body)), reply.headers
        except ValidationError:
            raise FetchError("no WordPress REST API answers there") from None

    def _read(self, url: str, post: _Post, number: int) -> ReadResult:
        names = urls.CrawlScope(urls.origin(url), urlsplit(self._home).path).names(url)
        stamp = hashlib.sha256((post.model_dump_json() + self._site_state).encode()).hexdigest()
        if post.content.protected:
            return Skipped(url, "needs a password")
        if excluded(self._options, *names) or not included(self._options, *names):
            return Skipped(url, "excluded by pattern")
        if self._known.get(url) == stamp:
            return Unchanged(url)
        if number > self._options.max_pages:
            return Failed(url, OVER_LIMIT) if url in self._known else Skipped(url, OVER_LIMIT)
        try:
            # Only the public page has the language, the forms and any noindex.
            reply = self._fetcher.follow(url)
            if reply.status != 200:
                return (
                    Skipped(url, reply.gone_reason)
                    if reply.gone_reason
                    else Failed(url, f"HTTP {reply.status}")
                )
            public = _page(reply)
        except (FetchError, UnreadableError) as error:
            return Failed(url, str(error))
        title = tidy(html.unescape(re.sub(r"<[^>]*>", "", post.title.rendered)))
        page = extract_fragment(post.content.rendered, title, public.lang)
        # The API has the text that a headless site's script would draw.
        skip = "" if public.skip == SCRIPTED else public.skip
        result = self._documents.make(url, replace(page, skip=skip, forms=public.forms))
        return replace(result, stamp=stamp) if isinstance(result, Document) else result


def _page(reply: FetchedPage) -> Page:
    page = formats.extract(reply.body, reply.headers.get("content-type", "text/html"))
    return replace(page, skip=NOINDEX) if "noindex" in reply.robots_rules else page
