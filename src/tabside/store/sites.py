"""Sites, their settings and their sources."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, delete, insert, select, update

from tabside.errors import TabsideError
from tabside.settings import WRITER_ROLES, Settings
from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.indexes import mark_text_changed

# The sources whose content is in the store itself.
CARDS, UPLOADS = "tabside:cards", "tabside:uploads"


class UnknownSiteError(TabsideError):
    pass


@dataclass(frozen=True, slots=True)
class Site:
    id: int
    name: str
    settings: Settings

    @property
    def webhook(self) -> str:
        """The name of its webhook's secret."""
        return f"webhook:{self.name}"


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """How to read a folder or a website."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    selector: str | None = None
    max_pages: int = 10_000
    delay: float | None = None
    wordpress: bool = False
    public_only: bool = False
    """Whether only public addresses may be fetched, because no owner chose this one."""


_OPTIONS = TypeAdapter(SourceOptions)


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


class Sites(Repository):
    @retried
    def all(self) -> list[Site]:
        with self._database.reading() as db:
            return [_site(row) for row in db.execute(select(schema.sites).order_by("name"))]

    @retried
    def get(self, name: str) -> Site:
        with self._database.reading() as db:
            row = db.execute(select(schema.sites).filter_by(name=name)).first()
        if row is None:
            raise UnknownSiteError(f"There is no site {name!r}. Run: tabside index SOURCE")
        return _site(row)

    @retried
    def ensure(self, name: str) -> Site:
        """The site of this name, which is created if need be."""
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
            raise TabsideError(
                f"{name!r} cannot name a site: use up to 64 letters, digits, dots, - and _"
            )
        with self._database.writing() as db:
            if not db.execute(select(schema.sites).filter_by(name=name)).first():
                db.execute(insert(schema.sites).values(name=name, settings={}))
        return self.get(name)

    @retried
    def remove(self, site: Site) -> None:
        with self._database.writing() as db:
            db.execute(delete(schema.sites).filter_by(id=site.id))
            db.execute(delete(schema.secrets).filter_by(name=site.webhook))

    def origins(self, site: Site) -> list[str]:
        """The origins that the owner listed, and those where the site's pages are published."""
        published = [urlsplit(s.address) for s in self.sources(site) if s.address]
        from_sources = [f"{url.scheme}://{url.netloc.rpartition('@')[2]}" for url in published]
        return list(dict.fromkeys([*site.settings.origins, *from_sources]))

    @retried
    def configure(self, site: Site, changes: dict[str, Any]) -> Site:
        with self._database.writing() as db:
            stored = _site(db.execute(select(schema.sites).filter_by(id=site.id)).one())
            # Only what differs is kept, so that a later release's defaults apply to the rest.
            settings = stored.settings.with_changes(changes)
            values = settings.model_dump(mode="json", exclude_defaults=True)
            # But a writer that was named is kept, as its default follows the site's language.
            values |= settings.model_dump(include=set[str](WRITER_ROLES), exclude_unset=True)
            db.execute(update(schema.sites).filter_by(id=site.id).values(settings=values))
        return self.get(site.name)

    @retried
    def sources(self, site: Site) -> list[ContentSource]:
        with self._database.reading() as db:
            rows = db.execute(select(schema.sources).filter_by(site_id=site.id).order_by("id"))
            return [
                ContentSource(
                    r.location, _OPTIONS.validate_python(r.options), r.base_url, r.id, r.site_id
                )
                for r in rows
            ]

    @retried
    def save_source(self, site: Site, source: ContentSource) -> ContentSource:
        key = {"site_id": site.id, "location": source.location}
        options = _OPTIONS.dump_python(source.options, mode="json")
        values = {"options": options, "base_url": source.base_url}
        with self._database.writing() as db:
            if not db.execute(update(schema.sources).filter_by(**key).values(values)).rowcount:
                db.execute(insert(schema.sources).values(key | values))
        return next(saved for saved in self.sources(site) if saved.location == source.location)

    @retried
    def remove_source(self, source: ContentSource) -> None:
        """Remove a source with its pages."""
        with self._database.writing() as db:
            db.execute(delete(schema.sources).filter_by(id=source.id))
            mark_text_changed(db, source.site_id)


def ensure_builtin_source(db: Connection, site: Site, location: str) -> int:
    """The id of the site's `CARDS` or `UPLOADS`, which is created if need be."""
    key = {"site_id": site.id, "location": location}
    known = select(schema.sources.c.id).filter_by(**key)
    if not db.scalar(known):
        db.execute(insert(schema.sources).values(**key, options={}))
    return int(db.execute(known).scalar_one())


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


def _relative_route(base: str, route: str) -> str:
    """A route from the site's root may start with folders that the base already ends in."""
    ends = (base[at:] for at, character in enumerate(base) if character == "/")
    return route.removeprefix(next((end for end in ends if route.startswith(end)), ""))


def _site(row: Row[*tuple[Any, ...]]) -> Site:
    return Site(row.id, row.name, Settings.model_validate(row.settings))
