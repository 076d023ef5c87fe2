"""Runs a page's scripts in Chromium, and returns the HTML that they leave.

The browser has no network of its own. Each request goes through the crawler's client, and so
follows its rules on addresses and sizes.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial

import httpx
from playwright.sync_api import BrowserContext, Error, Route
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from tabside.chromium import launch
from tabside.content.extract.page import UnreadableError
from tabside.content.sources import urls
from tabside.content.sources.fetch import FetchedPage, Fetcher, FetchError

Render = Callable[[FetchedPage], bytes]
"""Takes a page as it was fetched, and returns its HTML in UTF-8."""

_LOAD_MS, _SETTLE_MS, _CACHED_FILES = 20_000, 5000, 200
_NEEDED = ("script", "stylesheet", "xhr", "fetch")
# A dead proxy stops whatever the routes below do not see, such as a WebSocket.
_FLAGS = ("--proxy-server=127.0.0.1:0", "--proxy-bypass-list=<-loopback>")
_PASSED_HEADERS = ("content-type", "access-control-allow-origin")
_NO_CONTENT = FetchedPage("", 204, httpx.Headers(), b"")
# The extractor sees no style sheets, so what they hide is marked.
_SNAPSHOT = """() => {
  const hidden = [...document.body.querySelectorAll("*")].filter(
    (each) => getComputedStyle(each).display === "none");
  for (const each of hidden) each.hidden = true;
  return document.documentElement.outerHTML;
}"""


@contextmanager
def renderer(public_only: bool, local: Callable[[str], FetchedPage] | None) -> Iterator[Render]:
    """`local` answers for the pages' own origin, if that is not on the network."""
    with (
        closing(Fetcher(0, public_only)) as own,
        closing(Fetcher(0, public_only=True, retries=False)) as public,
        launch(flags=_FLAGS, service_workers="block") as browser,
    ):

        @lru_cache(_CACHED_FILES)
        def fetch(origin: str, url: str) -> FetchedPage:
            """Off its own origin a script gets only public addresses, so it leaks no others."""
            if urls.origin(url) != origin:
                return public.follow(url)
            reply = local(url) if local else own.follow(url, lambda to: urls.origin(to) == origin)
            if reply.status >= 500 or reply.status == 429:
                raise FetchError(f"HTTP {reply.status}")
            return public.follow(reply.redirect) if reply.redirect else reply

        yield lambda page: _render(browser, page, partial(fetch, urls.origin(page.url)))


def _render(
    browser: BrowserContext, page: FetchedPage, fetch: Callable[[str], FetchedPage]
) -> bytes:
    def answer(route: Route) -> None:
        request = route.request
        if request.is_navigation_request():
            # Only the page itself opens. Status 204 keeps a script from leaving it.
            return _fulfil(route, opening.pop() if opening else _NO_CONTENT)
        if request.method == "GET" and request.resource_type in _NEEDED:
            try:
                return _fulfil(route, fetch(request.url))
            except FetchError as error:
                if urls.origin(request.url) == urls.origin(page.url):
                    failures.append(str(error))
        return route.abort()

    opening, failures = [page], list[str]()
    try:
        with closing(browser.new_page()) as tab:
            tab.route("**/*", answer)
            tab.goto(page.url, timeout=_LOAD_MS)
            # A page that keeps polling is never idle, and is read as it stands.
            with suppress(PlaywrightTimeoutError):
                tab.wait_for_load_state("networkidle", timeout=_SETTLE_MS)
            html = str(tab.wait_for_function(_SNAPSHOT, timeout=_SETTLE_MS).json_value())
    except Error:
        raise UnreadableError("its scripts did not finish") from None
    # What it drew may be an error message, which must not replace the page's earlier copy.
    if failures:
        raise UnreadableError(f"a file that it needs failed: {failures[0]}")
    return html.encode(errors="replace")


def _fulfil(route: Route, reply: FetchedPage) -> None:
    headers = {name: reply.headers[name] for name in _PASSED_HEADERS if name in reply.headers}
    route.fulfill(status=reply.status, headers=headers, body=reply.body)
