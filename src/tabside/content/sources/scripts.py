"""Reads fetched content with or without running its scripts, as a source's options say."""

import mimetypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import httpx

from tabside.content.extract import formats
from tabside.content.extract.charset import decode
from tabside.content.sources.fetch import FetchedPage
from tabside.errors import TabsideError
from tabside.store.sources import SourceOptions

Prepare = Callable[[str, bytes, str], tuple[bytes, str]]
"""Takes a page's address, content and type, and returns the content and type to extract."""

# Browsers trust localhost, so scripts that need a secure page work. Nothing listens there.
_FOLDER_ORIGIN = "http://folder.localhost"
_HTML = "text/html; charset=utf-8"


@contextmanager
def preparing(options: SourceOptions, folder: Path | None = None) -> Iterator[Prepare]:
    """With `folder`, addresses are paths within it."""
    if not options.render:
        yield lambda _, content, kind: (content, kind)
        return
    if not find_spec("playwright"):
        raise TabsideError(
            "Rendering needs Playwright. In Tabside's folder, run: pip install '.[render]'"
        )
    from tabside.content.sources.render import renderer

    with renderer(options.public_only, partial(_file, folder)) as render:

        def prepare(url: str, content: bytes, kind: str) -> tuple[bytes, str]:
            if formats.media_type(kind) != "text/html" or b"<script" not in content.lower():
                return content, kind
            url = f"{_FOLDER_ORIGIN}/{quote(url.removesuffix('index.html'))}" if folder else url
            # Decoded here, so that the page has the same characters with and without its scripts.
            body = decode(content, kind).encode()
            return render(
                FetchedPage(url, 200, httpx.Headers({"content-type": _HTML}), body)
            ), _HTML

        yield prepare


def _file(folder: Path | None, url: str) -> FetchedPage | None:
    if not folder or not url.startswith(f"{_FOLDER_ORIGIN}/"):
        return None
    parts = unquote(urlsplit(url).path).split("/")
    try:
        file = folder.joinpath(*parts).resolve()
        if file.is_relative_to(folder) and not any(part.startswith(".") for part in parts):
            kind = mimetypes.guess_type(file)[0] or "text/plain"
            return FetchedPage(url, 200, httpx.Headers({"content-type": kind}), file.read_bytes())
    except (OSError, ValueError):
        pass
    return FetchedPage(url, 404, httpx.Headers(), b"")
