"""Indexes a site and asks it each row, so that the judge learns on what search really finds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from tabside.answers.blocks import plain_text
from tabside.answers.candidates import Candidate, candidate, judged_parts
from tabside.answers.judge import shortlist
from tabside.answers.messages import Place, Turn
from tabside.answers.retrieve import embed_questions, retrieve
from tabside.answers.understand import Query, conversation, follow_up_query
from tabside.index import encoders
from tabside.index.build import Indexer
from tabside.index.corpus import Corpus, CorpusCache
from tabside.store.sources import ContentSource
from tabside.store.store import Store
from tabside.store.vectors import Vector
from tabside.text.terms import words
from tabside.tuning.judge.cases import (
    AnswerLocation,
    JudgeCase,
    RetrievedPassage,
    SiteCases,
    SmallTalk,
)
from tabside.tuning.judge.pages import write_pages
from tabside.tuning.judge.rows import Row, TrainingSite

_OFF_TOPIC_SHARE = 0.05


def mine(site: TrainingSite, talk: Sequence[SmallTalk], packages: Path) -> SiteCases:
    """A row whose phrase is not on its page is left out."""
    off_topic = [each for each in talk if each.intent == "elsewhere" and each.lang == site.lang]
    count = min(len(off_topic), round(_OFF_TOPIC_SHARE * len(site.rows)))
    rows = site.rows + [
        Row(each.message, each.lang, "", "", None)
        for each in Random(site.name).sample(off_topic, count)
    ]
    with indexed(site, packages) as miner:
        cases = [*filter(None, miner.cases(rows))]
    return SiteCases(site.name, site.lang, [*map(judged_parts, miner.passages)], cases)


@contextmanager
def indexed(site: TrainingSite, packages: Path) -> Iterator["Miner"]:
    english = 2 * sum(row.lang == site.lang == "en" for row in site.rows) > len(site.rows)
    with TemporaryDirectory() as temporary:
        pages, store = Path(temporary, "pages"), Store(Path(temporary, "data"))
        write_pages(site, pages, packages)
        stored = store.sites.ensure("default")
        profile = "e5-small-en" if english else "minilm-multi"
        Indexer(store, stored, profile).run([ContentSource(location=str(pages))])
        index = store.indexes.live(stored.id)
        assert index
        yield Miner(store, CorpusCache(store).current(index))


class Miner:
    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._store, self._corpus = store, corpus
        self._embedder = encoders.embedder_of(corpus.index)
        self.passages = [*map(candidate, store.passages.fetch(corpus.ids))]
        self._index_by_id = {passage.id: index for index, passage in enumerate(self.passages)}
        self._words = [[_plain(part) for part in judged_parts(p)] for p in self.passages]

    def cases(self, rows: Sequence[Row]) -> list[JudgeCase | None]:
        """A row whose phrase is not on its page has no case."""
        queries = [*map(self._query, rows)]
        wordings = [wording for query in queries for wording in query.wordings]
        vectors = iter(embed_questions(wordings, self._embedder))
        return [
            self._case(row, query, [next(vectors) for _ in query.wordings])
            for row, query in zip(rows, queries, strict=True)
        ]

    def _query(self, row: Row) -> Query:
        if row.parent:
            return follow_up_query(row.message, self._exchange(row.parent), row.lang)
        return Query(row.lang, "question", row.message, "", (row.message,))

    def _case(self, row: Row, query: Query, vectors: list[Vector]) -> JudgeCase | None:
        locations = self.locate(row.phrase)
        answers = [each for each in locations if _is_on(self.passages[each.passage], row.page)]
        if row.phrase and not answers:
            return None
        # The same words on another page may or may not answer.
        unsure = {each.passage for each in locations} - {each.passage for each in answers}
        hits = retrieve(self._store, self._corpus, query, vectors, Place())
        hits = [hit for hit in hits if self._index_by_id[hit.passage.id] not in unsure]
        found = [
            RetrievedPassage(
                self._index_by_id[hit.passage.id], hit.keywords, hit.meaning, hit.coverage
            )
            for hit in hits
        ]
        exchange, count = self._exchange(row), len(shortlist(hits, row.message, len(hits)))
        return JudgeCase(row.message, row.lang, query.earlier, exchange, found, count, answers)

    def locate(self, phrase: str) -> list[AnswerLocation]:
        """A phrase that runs over cells points at the last of them."""
        *before, last = [*filter(None, map(_plain, phrase.split("|")))] or [""]
        return [
            AnswerLocation(index, parts)
            for index, plain in enumerate(self._words)
            if last and (parts := _parts_with(plain, before, last))
        ]

    def _exchange(self, row: Row) -> str:
        locations = [self.passages[each.passage] for each in self.locate(row.phrase)]
        lines = next((passage.lines for passage in locations if _is_on(passage, row.page)), [])
        answer = plain_text([line for line in lines if line.kind != "heading"])
        return conversation([Turn(question=row.message, answer=answer)])


def _plain(text: str) -> str:
    return " ".join(words(text))


def _parts_with(parts: list[str], before: list[str], phrase: str) -> list[int]:
    """The parts that the phrase lies in, where it follows each of `before`."""
    text, at = " ".join(parts), len(parts[0])
    for words_before in before:
        if (at := text.find(words_before, at)) < 0:
            return []
        at += len(words_before)
    if (at := text.find(phrase, at)) < 0:
        return []
    ends = accumulate(len(part) + 1 for part in parts)
    return [
        index
        for index, end in enumerate(ends)
        if end - 1 > at and end - 1 - len(parts[index]) < at + len(phrase)
    ]


def _is_on(passage: Candidate, page: str) -> bool:
    return unquote(passage.page).removesuffix(".md").endswith(f"/{page}")
