"""Passes a page through the browser or leaves it as it is, as a source's options say."""

import mimetypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import httpx

from tabside.content.extract import formats
from tabside.content.extract.charset import decode
from tabside.content.sources.fetch import FetchedPage
from tabside.errors import TabsideError
from tabside.store.sources import SourceOptions

Draw = Callable[[FetchedPage], FetchedPage]
"""Returns a page as its scripts leave it. Raises `UnreadableError` if they could not run."""

# Browsers trust localhost, so scripts that need a secure page work. Nothing listens there.
_FOLDER_ORIGIN = "http://folder.localhost"


@dataclass(frozen=True, slots=True)
class ServedFolder:
    """A folder as a browser would get it, under the path that it is published at."""

    root: Path
    base_url: str | None

    @property
    def _start(self) -> str:
        return _FOLDER_ORIGIN + (urlsplit(self.base_url).path if self.base_url else "/")

    def page(self, name: str, content: bytes, kind: str) -> FetchedPage:
        url = self._start + quote(name)
        url = url.removesuffix("index.html") if url.endswith("/index.html") else url
        return FetchedPage(url, 200, httpx.Headers({"content-type": kind}), content)

    def fetch(self, url: str) -> FetchedPage:
        name = unquote(urlsplit(url).path.removeprefix(urlsplit(self._start).path))
        try:
            file = (self.root / name).resolve()
            if file.is_relative_to(self.root) and "/." not in f"/{name}":
                return self.page(name, file.read_bytes(), mimetypes.guess_type(file)[0] or "")
        except (OSError, ValueError):
            pass
        return FetchedPage(url, 404, httpx.Headers(), b"")


@contextmanager
def drawing(options: SourceOptions, folder: ServedFolder | None = None) -> Iterator[Draw]:
    if not options.render:
        yield lambda page: page
        return
    if not find_spec("playwright"):
        raise TabsideError(
            "Rendering needs Playwright. In Tabside's folder, run: pip install '.[render]'"
        )
    from tabside.content.sources.render import renderer

    with renderer(options.public_only, folder.fetch if folder else None) as render:

        def draw(page: FetchedPage) -> FetchedPage:
            kind = page.headers.get("content-type", "")
            if page.status != 200 or formats.media_type(kind) != "text/html":
                return page
            # A generator's source is no page yet, and its front matter may say that it is a draft.
            if "<script" not in (
                text := decode(page.body, kind)
            ).lower() or formats.has_front_matter(text):
                return page
            (headers := page.headers.copy())["content-type"] = "text/html; charset=utf-8"
            decoded = replace(page, headers=headers, body=text.encode())
            return replace(decoded, body=render(decoded))

        yield draw
