"""Files that the owner has uploaded. They are in the database, so that every server has them."""

from sqlalchemy import delete, insert, select, update

from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.indexes import mark_text_changed
from tabside.store.pages import write_page
from tabside.store.sites import Site, ensure_builtin_source
from tabside.store.sources import UPLOADS, ContentSource
from tabside.text.document import Document


class Uploads(Repository):
    @retried
    def save(self, site: Site, document: Document, content: bytes) -> None:
        """It replaces a file of the same name, and stays withdrawn if that one was."""
        with self._database.writing() as db:
            source = ensure_builtin_source(db, site, UPLOADS)
            key = {"source_id": source, "path": document.url}
            withdrawn = db.scalar(select(schema.pages.c.published).filter_by(**key)) is False
            db.execute(delete(schema.pages).filter_by(**key))
            page = write_page(db, source, document)
            db.execute(update(schema.pages).filter_by(id=page.id).values(published=not withdrawn))
            db.execute(insert(schema.uploads).values(page_id=page.id, content=content))
            mark_text_changed(db, site.id)

    @retried
    def content(self, source: ContentSource, name: str) -> bytes | None:
        """None unless the file is published."""
        query = select(schema.uploads.c.content).join(schema.pages)
        with self._database.reading() as db:
            found = db.scalar(query.filter_by(source_id=source.id, path=name, published=True))
        return found and bytes(found)
