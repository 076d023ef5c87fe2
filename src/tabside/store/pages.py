"""The extracted text of each page."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import delete, func, insert, select, update

from tabside.store import schema
from tabside.store.database import Database
from tabside.store.indexes import mark_text_changed
from tabside.store.sites import Site, Source
from tabside.text.document import Document, Section

_DOCUMENT = TypeAdapter(Document)
_SECTIONS = TypeAdapter(tuple[Section, ...])


@dataclass(frozen=True, slots=True)
class PageVersion:
    id: int
    hash: str


def content_hash(document: Document) -> str:
    return hashlib.sha256(_DOCUMENT.dump_json(document)).hexdigest()


class Pages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def versions(self, site: Site, location: str) -> dict[str, PageVersion]:
        """A source's pages, by path."""
        page = schema.pages.c
        query = select(page.path, page.id, page.hash).join(schema.sources)
        with self._database.reading() as db:
            rows = db.execute(query.filter_by(site_id=site.id, location=location))
            return {row.path: PageVersion(row.id, row.hash) for row in rows}

    def save(self, source: Source, document: Document, earlier: PageVersion | None) -> PageVersion:
        version = content_hash(document)
        values = {
            "title": document.title,
            "lang": document.lang,
            "hash": version,
            "sections": _SECTIONS.dump_python(document.sections, mode="json"),
        }
        with self._database.writing() as db:
            if earlier:
                db.execute(update(schema.pages).filter_by(id=earlier.id).values(values))
                return PageVersion(earlier.id, version)
            values |= {"source_id": source.id, "path": document.url, "published": True}
            added = db.execute(insert(schema.pages).values(values).returning(schema.pages.c.id))
            return PageVersion(added.scalar_one(), version)

    def document(self, page: PageVersion) -> Document:
        with self._database.reading() as db:
            row = db.execute(select(schema.pages).filter_by(id=page.id)).one()
        return Document(row.path, row.title, row.lang, _SECTIONS.validate_python(row.sections))

    def remove(self, source: Source, pages: Collection[PageVersion]) -> None:
        if not pages:
            return
        with self._database.writing() as db:
            for page in pages:
                db.execute(delete(schema.pages).filter_by(id=page.id))
            mark_text_changed(db, source.site_id)

    def set_published(self, source: Source, path: str, published: bool) -> None:
        """Withdraw a page from every reply, or bring it back. A sync does not change this."""
        page = update(schema.pages).filter_by(source_id=source.id, path=path)
        with self._database.writing() as db:
            db.execute(page.values(published=published))
            mark_text_changed(db, source.site_id)

    def is_published(self, source: Source, path: str) -> bool:
        page = select(schema.pages.c.published).filter_by(source_id=source.id, path=path)
        with self._database.reading() as db:
            return bool(db.scalar(page))

    def languages(self, site: Site) -> Counter[str]:
        """How many published pages the site has in each language."""
        query = (
            select(schema.pages.c.lang, func.count())
            .join(schema.sources)
            .where(schema.sources.c.site_id == site.id, schema.pages.c.published)
            .group_by(schema.pages.c.lang)
        )
        with self._database.reading() as db:
            return Counter(dict(db.execute(query).all()))
