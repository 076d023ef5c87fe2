"""The extracted text of each page."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Select, delete, func, insert, select, update

from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.forms import FORMS, revoke_changed
from tabside.store.indexes import mark_text_changed
from tabside.store.sites import Site
from tabside.store.sources import CARDS, ContentSource, page_url
from tabside.text.document import Document, Section

_DOCUMENT = TypeAdapter(Document)
SECTIONS = TypeAdapter(tuple[Section, ...])
_page, _source = schema.pages.c, schema.sources.c


@dataclass(frozen=True, slots=True)
class PageVersion:
    id: int
    hash: str
    published: bool = True


@dataclass(frozen=True, slots=True)
class PageEntry:
    """A page as the owner's lists show it."""

    version: PageVersion
    source: ContentSource
    path: str
    url: str
    title: str
    lang: str
    published: bool


def content_hash(document: Document) -> str:
    return hashlib.sha256(_DOCUMENT.dump_json(document, exclude_defaults=True)).hexdigest()


def write_page(
    db: Connection, source_id: int, document: Document, link: str | None = None
) -> PageVersion:
    values = {"source_id": source_id, "path": document.url} | _values(document, link)
    added = db.execute(insert(schema.pages).values(**values, published=True).returning(_page.id))
    return PageVersion(added.scalar_one(), content_hash(document))


def _values(document: Document, link: str | None = None) -> dict[str, Any]:
    return {
        "title": document.title,
        "lang": document.lang,
        "hash": content_hash(document),
        "sections": SECTIONS.dump_python(document.sections, mode="json", exclude_defaults=True),
        "forms": FORMS.dump_python(document.forms, mode="json") or None,
        "stamp": document.stamp or None,
        "link": link or document.route,
    }


class Pages(Repository):
    @retried
    def versions(self, site: Site, location: str) -> dict[str, PageVersion]:
        """A source's pages, by path."""
        query = select(_page.path, _page.id, _page.hash, _page.published).join(schema.sources)
        with self._database.reading() as db:
            rows = db.execute(query.filter_by(site_id=site.id, location=location))
            return {row.path: PageVersion(row.id, row.hash, row.published) for row in rows}

    @retried
    def stamps(self, site: Site, location: str) -> dict[str, str]:
        """Each page's stamp by path. It is empty where the page must be read again."""
        query = select(_page.path, _page.stamp, _page.lang).join(schema.sources)
        with self._database.reading() as db:
            rows = db.execute(query.filter_by(site_id=site.id, location=location))
            stamps = {}
            for row in rows:
                # A page in a language that the site has dropped is read again, to be skipped.
                is_valid = row.stamp and site.settings.covers(row.lang)
                stamps[row.path] = row.stamp if is_valid else ""
            return stamps

    @retried
    def save(
        self, source: ContentSource, document: Document, earlier: PageVersion | None
    ) -> PageVersion:
        with self._database.writing() as db:
            if not earlier:
                return write_page(db, source.id, document)
            values = _values(document)
            db.execute(update(schema.pages).filter_by(id=earlier.id).values(values))
            if revoke_changed(db, earlier.id, document.forms):
                mark_text_changed(db, source.site_id)
            return PageVersion(earlier.id, values["hash"])

    @retried
    def document(self, page: PageVersion) -> Document | None:
        """None if the page has changed or gone since."""
        with self._database.reading() as db:
            row = db.execute(select(schema.pages).filter_by(id=page.id, hash=page.hash)).first()
        if row is None:
            return None
        return Document(row.path, row.title, row.lang, SECTIONS.validate_python(row.sections))

    def published(self, site: Site, source: ContentSource, path: str) -> Document | None:
        found = self._entries(site, _page.source_id == source.id, _page.path == path)
        return self.document(found[0].version) if found and found[0].published else None

    @retried
    def remove(self, source: ContentSource, pages: Collection[PageVersion]) -> None:
        if not pages:
            return
        with self._database.writing() as db:
            for page in pages:
                db.execute(delete(schema.pages).filter_by(id=page.id))
            mark_text_changed(db, source.site_id)

    @retried
    def set_published(self, source: ContentSource, path: str, published: bool) -> None:
        """Withdraw a page from every reply, or bring it back. A sync does not change this."""
        page = update(schema.pages).filter_by(source_id=source.id, path=path)
        with self._database.writing() as db:
            db.execute(page.values(published=published))
            mark_text_changed(db, source.site_id)

    @retried
    def is_published(self, source: ContentSource, path: str) -> bool:
        page = select(_page.published).filter_by(source_id=source.id, path=path)
        with self._database.reading() as db:
            return bool(db.scalar(page))

    def languages(self, site: Site) -> Counter[str]:
        """How many published pages the site has in each language."""
        return self._count(site, _page.lang, _page.published.is_(True))

    def by_source(self, site: Site) -> Counter[int]:
        return self._count(site, _page.source_id)

    def find(
        self, site: Site, text: str = "", skip: int = 0, limit: int | None = None
    ) -> list[PageEntry]:
        """Pages other than cards, whose title or path holds `text`."""
        holds = _page.title.icontains(text, autoescape=True) | _page.path.icontains(
            text, autoescape=True
        )
        return self._entries(site, _source.location != CARDS, holds, skip=skip, limit=limit)

    def entry(self, site: Site, number: int) -> PageEntry | None:
        return next(iter(self._entries(site, _source.location != CARDS, _page.id == number)), None)

    @retried
    def _count(self, site: Site, column: Any, *where: ColumnElement[bool]) -> Counter[Any]:
        query = _of_site(select(column, func.count()), site).where(*where).group_by(column)
        with self._database.reading() as db:
            return Counter(dict(db.execute(query).all()))

    @retried
    def _entries(
        self, site: Site, *where: ColumnElement[bool], skip: int = 0, limit: int | None = None
    ) -> list[PageEntry]:
        page = _page["id", "hash", "source_id", "path", "link", "title", "lang", "published"]
        query = _of_site(select(*page, _source.location, _source.base_url), site).where(*where)
        with self._database.reading() as db:
            return [
                PageEntry(
                    PageVersion(r.id, r.hash),
                    ContentSource(r.location, base_url=r.base_url, id=r.source_id, site_id=site.id),
                    r.path,
                    page_url(r),
                    r.title,
                    r.lang,
                    r.published,
                )
                for r in db.execute(query.order_by(_page.path).offset(skip).limit(limit))
            ]


def _of_site(query: Select[*tuple[Any, ...]], site: Site) -> Select[*tuple[Any, ...]]:
    return query.select_from(schema.pages.join(schema.sources)).where(_source.site_id == site.id)
