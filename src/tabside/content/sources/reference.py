"""Reads one public page at a visitor's request, without letting them reach anything private."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import anyio
import httpx

from tabside.content.extract import formats
from tabside.content.extract.page import Page, UnreadableError
from tabside.content.sources import public, urls
from tabside.content.sources.fetch import USER_AGENT, FetchError, gunzip
from tabside.errors import TabsideError

MAX_PAGE_BYTES = 2_000_000
_MAX_REDIRECTS = 5
_TYPES = ("text/html", "application/xhtml+xml", "text/plain")


class LinkRefusedError(TabsideError):
    pass


async def resolve(host: str) -> list[str]:
    return await anyio.to_thread.run_sync(public.resolve, host, abandon_on_cancel=True)


@dataclass(frozen=True)
class ReferenceReader:
    resolve: Callable[[str], Awaitable[list[str]]] = resolve
    transport: Callable[[], httpx.AsyncBaseTransport] = httpx.AsyncHTTPTransport
    seconds: float = 10

    async def read(self, url: str) -> tuple[str, Page]:
        """The address that it ended at, and the page there."""
        try:
            with anyio.fail_after(self.seconds):
                url, kind, body = await self._follow(url)
            return url, await anyio.to_thread.run_sync(formats.extract, body, kind)
        except public.PrivateAddressError as error:
            raise LinkRefusedError(str(error)) from None
        except TimeoutError:
            raise LinkRefusedError("The page took too long") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
            raise LinkRefusedError("The page could not be reached") from None
        except (FetchError, UnreadableError) as error:
            raise LinkRefusedError(f"The page could not be read: {error}") from None

    async def _follow(self, link: str) -> tuple[str, str, bytes]:
        base = ""
        for _ in range(_MAX_REDIRECTS + 1):
            if not (url := urls.normalise(link, base)):
                raise LinkRefusedError("Only http and https addresses can be read")
            # A bare transport follows nothing, keeps no cookies and uses no proxy.
            async with self.transport() as transport:
                response = await transport.handle_async_request(await self._request(httpx.URL(url)))
                if not response.has_redirect_location:
                    return url, *await _content(response)
            link, base = response.headers["location"], url
        raise LinkRefusedError("The page redirects too often")

    async def _request(self, url: httpx.URL) -> httpx.Request:
        request = httpx.Request(
            "GET", url, headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}
        )
        return public.pinned(request, await self.resolve(url.raw_host.decode()))


async def _content(response: httpx.Response) -> tuple[str, bytes]:
    kind = response.headers.get("content-type", "")
    if response.status_code != 200:
        raise LinkRefusedError(f"The page answers HTTP {response.status_code}")
    if formats.media_type(kind) not in _TYPES:
        raise LinkRefusedError("That address is not a web page")
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > MAX_PAGE_BYTES:
            raise FetchError("too large")
    compressed = "gzip" in response.headers.get("content-encoding", "").lower()
    return kind, gunzip(bytes(body), MAX_PAGE_BYTES) if compressed else bytes(body)
