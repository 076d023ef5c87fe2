"""Lists the pages in a site's sitemaps."""

import html
import re
from collections import deque
from collections.abc import Iterator

from tabside.content.extract.charset import decode
from tabside.content.extract.formats import MAX_BYTES
from tabside.content.sources import urls
from tabside.content.sources.fetch import Fetcher, FetchError, gunzip
from tabside.content.sources.source import Failed

_MAX_SITEMAPS = 500
# Real sitemaps have bare ampersands, stray prefixes and PHP warnings, which XML parsers refuse.
_LOCATION = re.compile(r"<(?:(?!image|video)\w+:)?loc>\s*(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?\s*</")


def listed_pages(fetcher: Fetcher, scope: urls.CrawlScope) -> Iterator[str | Failed]:
    """Each URL that is listed, and a failure for each sitemap that exists but cannot be read."""

    def on_site(url: str) -> bool:
        return urls.origin(scope.with_own_origin(url)) in hosts

    named = [urls.normalise(url, scope.origin) for url in fetcher.robots(scope.origin).sitemaps]
    hosts = {scope.origin, *(urls.origin(url) for url in named if url)}
    usual = ["/sitemap.xml", f"{scope.folder}sitemap.xml"]
    waiting = deque([*filter(None, named), *usual])
    seen: set[str] = set()
    while waiting:
        url = urls.normalise(waiting.popleft(), scope.origin)
        if not url or not on_site(url) or (url := scope.with_own_origin(url)) in seen:
            continue
        if len(seen) == _MAX_SITEMAPS:
            yield Failed(url, f"more than {_MAX_SITEMAPS} sitemaps")
            return
        seen.add(url)
        try:
            reply = fetcher.follow(url, on_site)
            if reply.status >= 500 or reply.status in (408, 429):
                raise FetchError
            body = reply.body if reply.status == 200 else b""
            text = decode(gunzip(body, MAX_BYTES) if body.startswith(b"\x1f\x8b") else body)
        except FetchError:
            yield Failed(url, "sitemap cannot be read")
            continue
        entries = _entries(text)
        if re.search(r"<(?:\w+:)?sitemapindex", text):
            waiting.extend(entries)
        else:
            yield from filter(None, (urls.normalise(entry, url) for entry in entries))


def _entries(text: str) -> list[str]:
    if "<" not in text:
        return [line for line in text.split() if line.startswith("http")]
    found = _LOCATION.findall(re.sub(r"<!--.*?-->", "", text, flags=re.DOTALL))
    # Only whole entities: "&copy=1" is a parameter.
    return [re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), url) for url in found]
