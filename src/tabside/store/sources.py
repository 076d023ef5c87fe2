"""Describes a source of content, and the URLs of its pages."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import quote, unquote, urlsplit

from sqlalchemy import Row

# The sources whose content is in the store itself.
CARDS, UPLOADS = "tabside:cards", "tabside:uploads"


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """How to read a folder or a website."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    selector: str | None = None
    max_pages: int = 10_000
    delay: float | None = None
    wordpress: bool = False
    render: bool = False
    """Whether HTML pages are read after their scripts have run in Chromium."""
    public_only: bool = False
    """Whether only public addresses may be fetched, because no owner chose this one."""


@dataclass(frozen=True, slots=True)
class ContentSource:
    """A folder or a website. It is stored, and gets its ids, once a page has been read from it."""

    location: str
    options: SourceOptions = field(default_factory=SourceOptions)
    base_url: str | None = None
    id: int = 0
    site_id: int = 0

    @property
    def is_crawl(self) -> bool:
        return self.location.startswith(("http://", "https://"))

    @property
    def kind(self) -> Literal["crawl", "wordpress", "folder", "cards", "uploads"]:
        if self.is_crawl:
            return "wordpress" if self.options.wordpress else "crawl"
        return (
            "cards"
            if self.location == CARDS
            else "uploads"
            if self.location == UPLOADS
            else "folder"
        )

    @property
    def is_synced(self) -> bool:
        return self.location not in (CARDS, UPLOADS)

    @property
    def address(self) -> str | None:
        """Where its pages are published, unless Tabside serves them."""
        return self.location if self.is_crawl else self.base_url


def page_url(row: Row[*tuple[Any, ...]]) -> str:
    """A page's URL, from a row with `path`, `link`, `source_id`, `location` and `base_url`."""
    kind = ContentSource(row.location).kind
    if kind == "crawl" or (kind == "cards" and row.link):
        return str(row.link or row.path)
    base, path = row.base_url or f"/pages/{row.source_id}/", row.path
    # A repository's /blob/ URLs use the file's path, not the generator's route.
    if row.base_url and row.link is not None and "/blob/" not in base:
        path = _relative_route(base, row.link)
    # Letters of any alphabet stay readable.
    return base + "".join(c if c.isalnum() else quote(c, safe="/()',+@&=!") for c in path)


def published_path(url: str) -> str:
    """The path of a `page_url`. For a page that Tabside serves, it is the path in its folder."""
    return unquote(urlsplit(re.sub(r"^/pages/\d+", "", url)).path)


def _relative_route(base: str, route: str) -> str:
    """A route from the site's root may start with folders that the base already ends in."""
    ends = (base[at:] for at, character in enumerate(base) if character == "/")
    return route.removeprefix(next((end for end in ends if route.startswith(end)), ""))
