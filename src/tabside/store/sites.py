"""Stores sites, their settings and their sources."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, delete, insert, select, update

from tabside.errors import TabsideError
from tabside.settings import WRITER_ROLES, Settings
from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.indexes import mark_text_changed
from tabside.store.sources import ContentSource, SourceOptions

_OPTIONS = TypeAdapter(SourceOptions)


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


def _site(row: Row[*tuple[Any, ...]]) -> Site:
    return Site(row.id, row.name, Settings.model_validate(row.settings))
