"""The passages of an index."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Row, case, delete, exists, func, insert, select

from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.indexes import Index, StaleBatchError, mark_text_changed, require_current
from tabside.store.pages import SECTIONS, PageVersion
from tabside.store.sources import CARDS, page_url
from tabside.store.vectors import SAME_TEXT
from tabside.text.document import Section
from tabside.text.passage import Passage, Sentence
from tabside.text.terms import search_terms

_SENTENCES = TypeAdapter(tuple[Sentence, ...])
_passage, _page, _source = schema.passages.c, schema.pages.c, schema.sources.c


@dataclass(frozen=True, slots=True)
class PassageOnPage:
    """A passage and the page that it is on."""

    id: int
    passage: Passage
    page_url: str
    title: str
    lang: str
    form: int | None = None
    card: Section | None = None
    """The whole answer, if the page is a card."""


class KeywordEntry(NamedTuple):
    """What keyword search keeps in memory of a passage."""

    id: int
    page_id: int
    hash: str
    lang: str
    terms: str
    path: str
    """Where the page is published, within its source."""
    title: str
    url: str


class Passages(Repository):
    @retried
    def stale_pages(self, index: Index) -> list[PageVersion]:
        """The pages whose current text is not in the index."""
        current = exists().where(
            _passage.page_id == _page.id,
            _passage.page_hash == _page.hash,
            # "+ 0" stops the query planner from using the index on index_id. That on page_id is far
            # more selective.
            _passage.index_id + 0 == index.id,
        )
        described = select(_passage.form_id).where(
            _passage.form_id.is_not(None), _passage.index_id + 0 == index.id
        )
        new_form = _page.id.in_(
            select(schema.forms.c.page_id).where(~schema.forms.c.id.in_(described))
        )
        query = select(_page.id, _page.hash).join(schema.sources).order_by(_page.id)
        query = query.where(_source.site_id == index.site_id, ~current | new_form)
        with self._database.reading() as db:
            return [PageVersion(*row) for row in db.execute(query)]

    @retried
    def replace(
        self,
        index: Index,
        page: PageVersion,
        lang: str,
        by_form: Mapping[int | None, Sequence[Passage]],
    ) -> None:
        """The page's own passages are under None, and each authorised form's under its id."""
        rows = [
            {
                "index_id": index.id,
                "page_id": page.id,
                "page_hash": page.hash,
                "form_id": form,
                "hash": passage.hash,
                "context": passage.context,
                "section": passage.section,
                "anchor": passage.anchor,
                "text": passage.text,
                "sentences": _SENTENCES.dump_python(
                    passage.sentences, mode="json", exclude_defaults=True
                ),
                "terms": " ".join(search_terms(passage.with_context, lang)),
            }
            for form, passages in by_form.items()
            for passage in passages
        ]
        old = (_passage.page_id == page.id) & (_passage.index_id + 0 == index.id)
        with self._database.writing() as db:
            require_current(db, index)
            text = db.scalar(select(_page.hash).filter_by(id=page.id))
            forms = db.scalars(select(schema.forms.c.id).filter_by(page_id=page.id))
            if text != page.hash or {None, *forms} != by_form.keys():
                raise StaleBatchError("The page has changed since these passages were cut")
            removed = db.execute(delete(schema.passages).where(old)).rowcount
            if rows:
                db.execute(insert(schema.passages), rows)
            if rows or removed:
                mark_text_changed(db, index.site_id, index.id)

    @retried
    def count(self, index: Index) -> int:
        with self._database.reading() as db:
            return db.execute(
                select(func.count()).where(_passage.index_id == index.id)
            ).scalar_one()

    @retried
    def of_page(self, index: Index, page: PageVersion) -> list[tuple[Passage, bool]]:
        """Its passages in order, withdrawn or not, and whether each has its vector."""
        query = select(schema.passages, exists().where(SAME_TEXT).label("embedded"))
        query = query.where(_passage.page_id == page.id, _passage.index_id + 0 == index.id)
        with self._database.reading() as db:
            return [(_read(row), row.embedded) for row in db.execute(query.order_by(_passage.id))]

    def entries(self, index: Index) -> Iterator[KeywordEntry]:
        """Every published passage, in the order of the pages' paths."""
        page = _page.lang, _page.path, _page.link, _page.title, _page.source_id
        query = (
            select(_passage.id, _passage.page_id, _passage.hash, _passage.terms, *page)
            .add_columns(_source.location, _source.base_url)
            .select_from(schema.passages.join(schema.pages).join(schema.sources))
            .where(_passage.index_id == index.id, _page.published)
            .order_by(_page.path, _passage.id)
        )
        with self._database.reading() as db:
            for _, group in groupby(db.execute(query), lambda row: row.page_id):
                first, *_ = rows = [*group]
                path = first.path if first.link is None else first.link
                place = path, first.title, page_url(first)
                yield from (
                    KeywordEntry(r.id, r.page_id, r.hash, r.lang, r.terms, *place) for r in rows
                )

    @retried
    def fetch(self, ids: Sequence[int]) -> list[PassageOnPage]:
        """These passages in this order, less any that were removed or withdrawn meanwhile."""
        page = (_page.path, _page.title, _page.lang, _page.source_id, _page.link)
        card = case((_source.location == CARDS, _page.sections)).label("card")
        query = (
            select(schema.passages, *page, card, _source.location, _source.base_url)
            .select_from(schema.passages.join(schema.pages).join(schema.sources))
            .where(_passage.id.in_(ids), _page.published)
        )
        with self._database.reading() as db:
            found = {row.id: _locate(row) for row in db.execute(query)}
        return [found[id] for id in ids if id in found]


def _locate(row: Row[*tuple[Any, ...]]) -> PassageOnPage:
    card = SECTIONS.validate_python(row.card)[0] if row.card else None
    return PassageOnPage(row.id, _read(row), page_url(row), row.title, row.lang, row.form_id, card)


def _read(row: Row[*tuple[Any, ...]]) -> Passage:
    sentences = _SENTENCES.validate_python(row.sentences)
    return Passage(row.context, row.section, row.anchor, row.text, sentences)
