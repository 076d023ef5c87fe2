"""A site's history: copies of its settings and cards from before each change."""

import time
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, delete, insert, select

from tabside.store.card import Card
from tabside.store.database import Repository, retried
from tabside.store.schema import copies
from tabside.store.sites import Site

MAX_ENTRIES = 100


class HistoryEntry(BaseModel, frozen=True):
    made: int = Field(default_factory=lambda: int(time.time()))
    before: str
    """Describes the change that followed, such as "importing cards"."""
    settings: dict[str, Any] = {}
    cards: dict[int, Card | None] = {}
    """None for a card that did not exist yet."""


class History(Repository):
    @retried
    def all(self, site: Site) -> dict[int, HistoryEntry]:
        """The newest first."""
        query = select(copies).filter_by(site_id=site.id).order_by(copies.c.id.desc())
        with self._database.reading() as db:
            return {row.id: HistoryEntry.model_validate(row.copy) for row in db.execute(query)}

    @retried
    def add(self, site: Site, entry: HistoryEntry) -> None:
        with self._database.writing() as db:
            write_entry(db, site, entry)


def write_entry(db: Connection, site: Site, entry: HistoryEntry) -> None:
    db.execute(insert(copies).values(site_id=site.id, copy=entry.model_dump(mode="json")))
    newest_first = select(copies.c.id).filter_by(site_id=site.id).order_by(copies.c.id.desc())
    surplus = db.scalars(newest_first.offset(MAX_ENTRIES)).all()
    db.execute(delete(copies).where(copies.c.id.in_(surplus)))
