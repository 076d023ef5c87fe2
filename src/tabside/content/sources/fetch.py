"""The crawler's HTTP client, with robots.txt, delays, retries, and limits on size and time."""

import re
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx
from protego import Protego

from tabside.content.extract.formats import MAX_BYTES
from tabside.content.extract.html import robots_directives
from tabside.content.sources import urls
from tabside.content.sources.public import PrivateAddressError, PublicTransport
from tabside.network import is_loopback_origin

USER_AGENT = "Tabside"
NEEDS_LOGIN = "needs a login"
_MAX_REDIRECTS = 10
_TIMEOUT = 20
_DEADLINE = 120  # For one whole response, however steadily it trickles in.
_BACKOFF = (0.5, 2.0)
_MAX_WAIT = 60
_DEFAULT_DELAY = 0.5
_RETRY_STATUSES = {408, 429, 500, 502, 503, 504}


class FetchError(Exception):
    """No usable reply. The message is a short fixed phrase."""


@dataclass(frozen=True, slots=True)
class FetchedPage:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def redirect(self) -> str | None:
        moved = httpx.codes.is_redirect(self.status) and "location" in self.headers
        return urls.normalise(self.headers["location"], self.url) if moved else None

    @property
    def robots_rules(self) -> set[str]:
        """The X-Robots-Tag directives, except those addressed to another crawler."""
        others = re.compile(rf"(?!{USER_AGENT}|max-|unavailable_after)[\w-]+\s*:", re.IGNORECASE)
        values = [each for each in self.headers.get_list("x-robots-tag") if not others.match(each)]
        return robots_directives(
            ",".join(re.sub(f"(?i)^{USER_AGENT}:", "", value) for value in values)
        )

    @property
    def gone_reason(self) -> str:
        """Why visitors can no longer read it, if they cannot."""
        return {401: NEEDS_LOGIN, 403: NEEDS_LOGIN, 404: "not found", 410: "not found"}.get(
            self.status, ""
        )


class Fetcher:
    """Makes one request at a time, and leaves redirects to the caller, who knows the scope."""

    def __init__(
        self,
        delay: float | None,
        public_only: bool,
        timeout: float = _TIMEOUT,
        retries: bool = True,
    ) -> None:
        agent = f"{USER_AGENT}/{version('tabside')} (indexes a site for its own assistant)"
        headers = {"User-Agent": agent, "Accept-Encoding": "gzip"}
        transport = PublicTransport() if public_only else None
        self._client = httpx.Client(headers=headers, timeout=timeout, transport=transport)
        self._backoff = _BACKOFF if retries else ()
        self._delay = delay
        self._robots: dict[str, Protego] = {}
        self._not_before = 0.0

    def close(self) -> None:
        self._client.close()

    def robots(self, url: str) -> Protego:
        """The rules of a URL's site. A missing file allows all; a failing one allows nothing."""
        site = urls.origin(url)
        if site not in self._robots:
            reply = self.follow(f"{site}/robots.txt")
            if reply.status >= 500 or reply.status == 429:
                raise FetchError(f"robots.txt answers HTTP {reply.status}")
            text = reply.body.decode("utf-8-sig", "replace") if reply.status == 200 else ""
            self._robots[site] = Protego.parse(text)
        return self._robots[site]

    def allows(self, url: str) -> bool:
        return self.robots(url).can_fetch(url, USER_AGENT)

    def follow(self, url: str, may_visit: Callable[[str], bool] = lambda _: True) -> FetchedPage:
        """Fetch through redirects, stopping at one that may not be visited."""
        for _ in range(_MAX_REDIRECTS):
            reply = self.get(url)
            if not reply.redirect or not may_visit(reply.redirect):
                return reply
            url = reply.redirect
        raise FetchError("too many redirects")

    def get(self, url: str) -> FetchedPage:
        for backoff in self._backoff:
            try:
                reply = self._request(url)
            except httpx.TransportError:
                self._wait(backoff)
                continue
            wait = max(backoff, _retry_after(reply))
            if reply.status not in _RETRY_STATUSES:
                return reply
            self._wait(min(wait, _MAX_WAIT))
            if wait > _MAX_WAIT:
                return reply
        try:
            return self._request(url)
        except httpx.TransportError as error:
            raise FetchError(_cause(error)) from None

    def _wait(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _request(self, url: str) -> FetchedPage:
        time.sleep(max(0, self._not_before - time.monotonic()))
        try:
            with self._client.stream("GET", url) as response:
                return FetchedPage(url, response.status_code, response.headers, _body(response))
        except PrivateAddressError:
            raise FetchError("not a public address") from None
        except httpx.InvalidURL:
            raise FetchError("malformed URL") from None
        finally:
            self._wait(self._pause(url))

    def _pause(self, url: str) -> float:
        robots = self._robots.get(urls.origin(url))
        asked = (robots.crawl_delay(USER_AGENT) if robots else None) or 0
        if self._delay is not None:
            return self._delay
        local = is_loopback_origin(url) or (urlsplit(url).hostname or "").endswith(".localhost")
        return max(min(asked, _MAX_WAIT), 0 if local else _DEFAULT_DELAY)


def gunzip(data: bytes, limit: int) -> bytes:
    """Decompress no further than the size limit, so that a small reply cannot fill memory."""
    try:
        body = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, limit + 1)
    except zlib.error:
        raise FetchError("damaged reply") from None
    if len(body) > limit:
        raise FetchError("too large")
    return body


def _body(response: httpx.Response) -> bytes:
    if response.headers.get("content-type", "").startswith(("image/", "audio/", "video/")):
        return b""
    deadline = time.monotonic() + _DEADLINE
    body = bytearray()
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > MAX_BYTES:
            raise FetchError("too large")
        if time.monotonic() > deadline:
            raise FetchError("timed out")
    compressed = "gzip" in response.headers.get("content-encoding", "").lower()
    return gunzip(bytes(body), MAX_BYTES) if compressed else bytes(body)


def _retry_after(reply: FetchedPage) -> float:
    value = reply.headers.get("retry-after", "").strip()
    if date := parsedate_tz(value):
        return mktime_tz(date) - time.time()
    return int(value) if value.isdecimal() else 0


def _cause(error: httpx.TransportError) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "timed out"
    if "CERTIFICATE" in str(error):
        return "invalid TLS certificate"
    return "cannot connect" if isinstance(error, httpx.ConnectError) else "connection broken"
