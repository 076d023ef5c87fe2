"""The entry point: `locate` validates a folder or URL, and `read` yields its pages."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from tabside.content.extract.formats import SUFFIXES
from tabside.content.extract.html import check_selector
from tabside.content.sources import urls
from tabside.content.sources.crawl import crawl
from tabside.content.sources.folder import read_folder
from tabside.content.sources.source import ReadResult
from tabside.content.sources.wordpress import read_wordpress
from tabside.errors import TabsideError
from tabside.network import is_loopback_origin
from tabside.store.sources import SourceOptions

_URL = re.compile(r"https?:|[a-z][a-z\d+.-]+://", re.IGNORECASE)
_VALID_HOST = re.compile(r"(?:[\w-]{1,63}(?:\.|$))+|[\da-f:]+")
_HOST = re.compile(r"(?:localhost|[\d.]{7,}|\w[\w-]*(?:\.[\w-]+)*\.[a-z]{2,})(?::\d+)?(?:/|$)")


def locate(source: str) -> str:
    """A source's canonical form: an absolute folder path or a URL. Uses no network."""
    if not source.strip():
        raise TabsideError("The source is empty; give a folder or a URL.")
    return _locate_site(source.strip()) if _URL.match(source.strip()) else _locate_folder(source)


def read(
    location: str,
    options: SourceOptions,
    known: Mapping[str, str] = {},
    base_url: str | None = None,
) -> Iterator[ReadResult]:
    """What becomes of each page at a location that `locate` returned.

    `known` holds the URLs indexed before, with their stamps. One that is yielded as `Skipped`, or
    not at all, is gone from the source.
    """
    if options.selector:
        check_selector(options.selector)
    if options.wordpress:
        return read_wordpress(location, options, known)
    if _URL.match(location):
        return crawl(location, options, known)
    return read_folder(Path(_locate_folder(location)), options, known, base_url)


def _locate_site(source: str) -> str:
    if not source.lower().startswith(("http:", "https:")):
        raise TabsideError(f"Cannot read {source}: a URL must start with http:// or https://.")
    url = urls.normalise(source)
    if not url or "://" not in source or not _VALID_HOST.fullmatch(urlsplit(url).hostname or ""):
        raise TabsideError(f"{source} is not a valid URL.")
    if "@" in urlsplit(source).netloc:
        raise TabsideError("The URL holds a login; Tabside reads only public pages.")
    return url


def _locate_folder(source: str) -> str:
    # Unlike pathlib's, these functions do not raise on a path that cannot exist.
    path = os.path.realpath(os.path.expanduser(source))  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        return path
    if os.path.exists(path):  # noqa: PTH110
        raise TabsideError(f"{source} is a file; give the folder that holds it.")
    if _HOST.match(source) and Path(source).suffix not in SUFFIXES:
        scheme = "http" if is_loopback_origin(f"//{source}") else "https"
        raise TabsideError(f"There is no folder {source}; for a website, write {scheme}://{source}")
    raise TabsideError(f"There is no folder {source}.")
