"""Normalises URLs, and decides which belong to a crawl."""

import mimetypes
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from w3lib.url import canonicalize_url, safe_url_string

from tabside.content.extract.formats import SUFFIXES, UNSUPPORTED

_TRACKING = re.compile(
    r"(?:utm_\w+|fbclid|gclid|dclid|msclkid|mc_[ce]id|_ga|_gl|_hs\w+|igshid|phpsessid|jsessionid"
    r"|replytocom)(?:=|$)",
    re.IGNORECASE,
)
_INDEX = re.compile(r"/(?:index|default)\.(?:html?|php|aspx?)$")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_ASSET_TYPES = re.compile(r"image/|audio/|video/|font/|text/css|.*(?:script|json|zip|x-tar)")


def normalise(link: str, base: str = "") -> str | None:
    """An absolute URL without fragment, login or tracking; None if it is not a web address."""
    try:
        parts = urlsplit(safe_url_string(urljoin(base, link.strip())))
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
            return None
        host = parts.netloc.rpartition("@")[2].lower()
        if parts.port == _DEFAULT_PORTS[parts.scheme]:
            host = host.rpartition(":")[0]
    except ValueError:
        return None
    path = urljoin("/", "./" + re.sub(r"(?i);jsessionid=.*", "", parts.path).lstrip("/"))
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    return f"{parts.scheme}://{host}{path}" + (f"?{query}" if query else "")


def identity(url: str) -> str:
    """A key that is equal for /a, /a/ and /a/index.html, and for reordered parameters."""
    parts = urlsplit(canonicalize_url(url))
    return parts._replace(path=_INDEX.sub("", parts.path).rstrip("/")).geturl()


def origin(url: str) -> str:
    return urljoin(url, "/").rstrip("/")


def suffix(url: str) -> str:
    return PurePosixPath(urlsplit(url).path).suffix.lower()


def is_asset(url: str) -> bool:
    ending = suffix(url)
    if ending in SUFFIXES or ending in UNSUPPORTED:
        return False
    kind, compression = mimetypes.guess_type(f"file{ending}")
    return bool(compression or _ASSET_TYPES.match(kind or ""))


@dataclass(frozen=True, slots=True)
class CrawlScope:
    """The part of one site that a crawl stays in."""

    origin: str
    folder: str

    @classmethod
    def around(cls, typed: str, landed: str) -> "CrawlScope":
        """What the owner typed sets the folder, unless it redirected out of it."""
        scope = cls(origin(landed), _folder(typed))
        return scope if landed in scope else cls(origin(landed), _folder(landed))

    def __contains__(self, url: str) -> bool:
        return f"{url.partition('?')[0]}/".startswith(self.origin + self.folder)

    def with_own_origin(self, url: str) -> str:
        """Rewrites a link to this site that differs only by "www" or "https" to use `origin`."""
        theirs = origin(url)
        same = _bare_host(theirs) == _bare_host(self.origin)
        return self.origin + url.removeprefix(theirs) if same else url

    def names(self, url: str) -> tuple[str, ...]:
        """What a pattern may call the page: its URL, its path, or its path within the scope."""
        path = unquote(url.removeprefix(self.origin))
        bare = path.partition("?")[0]
        return url, path, bare, bare.removeprefix(unquote(self.folder))


def _folder(url: str) -> str:
    path = urlsplit(url).path
    is_file = re.search(r"\.[a-z]{2,5}$", path, re.IGNORECASE)
    return (path.rpartition("/")[0] if is_file else path.rstrip("/")) + "/"


def _bare_host(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")
