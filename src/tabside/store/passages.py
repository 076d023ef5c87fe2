"""The passages of an index."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from sqlalchemy import delete, exists, insert, select

from tabside.store import schema
from tabside.store.database import Database
from tabside.store.indexes import Index, mark_text_changed
from tabside.store.pages import PageVersion
from tabside.text.passage import Passage, Sentence
from tabside.text.terms import terms

_passage, _page, _source = schema.passages.c, schema.pages.c, schema.sources.c


@dataclass(frozen=True, slots=True)
class Located:
    """A passage and the page that it is on."""

    id: int
    passage: Passage
    page_url: str
    title: str
    lang: str


class Entry(NamedTuple):
    """What keyword search keeps in memory of a passage."""

    id: int
    page_id: int
    hash: str
    lang: str
    terms: str


class Passages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def stale_pages(self, index: Index) -> list[PageVersion]:
        """The pages whose current text is not in the index."""
        current = exists().where(
            _passage.page_id == _page.id,
            _passage.page_hash == _page.hash,
            # Adding zero keeps the planner on the page's few rows, off the index's many.
            _passage.index_id + 0 == index.id,
        )
        query = select(_page.id, _page.hash).join(schema.sources)
        query = query.where(_source.site_id == index.site_id, ~current).order_by(_page.id)
        with self._database.reading() as db:
            return [PageVersion(*row) for row in db.execute(query)]

    def replace(self, index: Index, page: PageVersion, lang: str, new: Sequence[Passage]) -> None:
        rows = [
            {
                "index_id": index.id,
                "page_id": page.id,
                "page_hash": page.hash,
                "hash": passage.hash,
                "context": passage.context,
                "section": passage.section,
                "anchor": passage.anchor,
                "text": passage.text,
                "sentences": passage.sentences,
                "terms": " ".join(terms(passage.with_context, lang)),
            }
            for passage in new
        ]
        old = (_passage.page_id == page.id) & (_passage.index_id + 0 == index.id)
        with self._database.writing() as db:
            db.execute(delete(schema.passages).where(old))
            if rows:
                db.execute(insert(schema.passages), rows)
            mark_text_changed(db, index.site_id)

    def entries(self, index: Index) -> Iterator[Entry]:
        """Every published passage, in the order of the pages' paths."""
        query = (
            select(_passage.id, _passage.page_id, _passage.hash, _page.lang, _passage.terms)
            .join(schema.pages)
            .where(_passage.index_id == index.id, _page.published)
            .order_by(_page.path, _passage.id)
        )
        with self._database.reading() as db:
            yield from map(Entry._make, db.execute(query))

    def fetch(self, ids: Sequence[int]) -> list[Located]:
        """These passages in this order, less any that were removed or withdrawn meanwhile."""
        page = (_page.path, _page.title, _page.lang, _page.source_id)
        query = (
            select(schema.passages, *page, _source.location, _source.base_url)
            .select_from(schema.passages.join(schema.pages).join(schema.sources))
            .where(_passage.id.in_(ids), _page.published)
        )
        found = {}
        with self._database.reading() as db:
            for row in db.execute(query):
                sentences = tuple(map(Sentence._make, row.sentences))
                passage = Passage(row.context, row.section, row.anchor, row.text, sentences)
                url = row.path
                if not row.location.startswith(("http://", "https://")):
                    url = (row.base_url or f"/pages/{row.source_id}/") + _escaped(row.path)
                found[row.id] = Located(row.id, passage, url, row.title, row.lang)
        return [found[id] for id in ids if id in found]


def _escaped(path: str) -> str:
    """A file's path as part of a link. Letters of any alphabet stay readable."""
    return "".join(char if char.isalnum() else quote(char, safe="/()',+@&=!") for char in path)
