"""Knowledge cards. A published card is also a page, and a draft is not."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from tabside.store import schema
from tabside.store.card import Card
from tabside.store.database import Repository, retried
from tabside.store.history import HistoryEntry, write_entry
from tabside.store.indexes import mark_text_changed
from tabside.store.pages import write_page
from tabside.store.sites import Site, ensure_builtin_source
from tabside.store.sources import CARDS


class Cards(Repository):
    @retried
    def all(self, site: Site) -> dict[int, Card]:
        query = select(schema.cards).filter_by(site_id=site.id).order_by("id")
        with self._database.reading() as db:
            return {row.id: Card.model_validate(row.card) for row in db.execute(query)}

    @retried
    def write(
        self, site: Site, changes: Iterable[tuple[int | None, Card | None]], description: str
    ) -> bool:
        """Applies the changes atomically and saves a copy. Returns whether any page changed."""
        earlier: dict[int, Card | None] = {}
        written = []
        with self._database.writing() as db:
            source = ensure_builtin_source(db, site, CARDS)
            for card_id, card in changes:
                key = {"site_id": site.id, "id": card_id}
                stored = db.scalar(select(schema.cards.c.card).filter_by(**key))
                db.execute(delete(schema.cards).filter_by(**key))
                # Its old text goes at once, even if the new must wait to be indexed.
                db.execute(delete(schema.pages).filter_by(source_id=source, path=str(card_id)))
                number = _add(db, key, source, card) if card else card_id
                written.append(card)
                if number:
                    earlier[number] = stored and Card.model_validate(stored)
            write_entry(db, site, HistoryEntry(before=description, cards=earlier))
            published = any(card and card.published for card in [*earlier.values(), *written])
            if published:
                mark_text_changed(db, site.id)
        return published


def _add(db: Connection, key: dict[str, int | None], source: int, card: Card) -> int:
    added = insert(schema.cards).values(**key, card=card.model_dump(mode="json"))
    number: int = db.execute(added.returning(schema.cards.c.id)).scalar_one()
    if card.published:
        write_page(db, source, card.document(str(number)), link=card.link or None)
    return number
