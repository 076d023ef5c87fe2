"""The second step: the passages that may answer, found by keyword and by meaning.

Mirrored in web/src/answers/retrieve.ts.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tabside.answers.candidates import Candidate, candidate
from tabside.answers.messages import Place
from tabside.answers.understand import Query
from tabside.index.corpus import Corpus
from tabside.index.vectors import top_rows
from tabside.models.encoders import Embedder
from tabside.store.store import Store
from tabside.store.vectors import Vector
from tabside.text.terms import identifiers

NEAREST_COUNT = 64
"""How many passages vector search returns, here and for a browser that searches itself."""
POOL_SIZE = 24
# This many of the best hits also bring the next passage of their section.
_NEXT_PASSAGE_FOR_TOP = 2
# Across languages a shared word is an accident, and only the vectors carry meaning.
_CROSS_LANGUAGE_KEYWORD_WEIGHT = 0.25


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Candidate
    keywords: float
    """BM25, scaled so that the best passage has 1."""
    meaning: float
    """Cosine similarity, scaled so that the nearest has 1 and the last of `NEAREST_COUNT` has 0."""
    coverage: float
    """BM25, scaled so that a passage with each of the question's terms once has about 1."""

    @property
    def fused(self) -> float:
        return (self.keywords + self.meaning) / 2


def embed_questions(texts: Sequence[str], embedder: Embedder) -> list[Vector]:
    """A text that is too long for the model is embedded in halves, which are averaged."""
    fits = [count <= embedder.passage_room for count in embedder.count_tokens(texts)]
    whole = iter(embedder.embed_queries([*compress(texts, fits)]))
    return [
        next(whole) if fit else _embed_halves(text, embedder)
        for text, fit in zip(texts, fits, strict=True)
    ]


def _embed_halves(text: str, embedder: Embedder) -> Vector:
    middle = len(text) // 2
    first, second = embed_questions([text[:middle], text[middle:]], embedder)
    return (first + second) / np.linalg.norm(first + second)


def retrieve(
    store: Store,
    corpus: Corpus,
    query: Query,
    vectors: Sequence[Vector],
    place: Place,
    count: int = POOL_SIZE,
    per_page: int = POOL_SIZE,
) -> list[Hit]:
    """The best passages first. `vectors` has one for each of the query's wordings."""
    scope = corpus.scope(query.lang, query.message, place.page, place.prefix)
    if not scope.languages:
        return []
    # With few passages allowed from a page, it takes a deeper search to fill the count.
    depth = max(NEAREST_COUNT, 4 * count) if per_page < count else NEAREST_COUNT
    coverage = np.array([corpus.keyword_scores(text, scope) for text in query.wordings])
    nearest = [corpus.by_vector(vector, scope, depth) for vector in vectors]
    found = np.concatenate([*nearest, *(top_rows(np.flatnonzero(s), s, depth) for s in coverage)])
    if not len(found):
        return []
    rows = np.unique(np.concatenate([found, corpus.next_rows(found)]))

    coverage = coverage[:, rows]
    keywords = coverage / np.maximum(coverage.max(axis=1, keepdims=True), 1e-9)
    meaning, embedded = keywords.copy(), corpus.vectors.embedded[rows]
    # A passage with no vector yet uses its keyword score for both, so that it is not penalised.
    if embedded.any():
        cosines = np.array(vectors) @ corpus.vectors.of(rows[embedded].tolist()).T
        ranked = -np.sort(-cosines)[:, :NEAREST_COUNT]
        spread = np.maximum(ranked[:, :1] - ranked[:, -1:], 1e-9)
        meaning[:, embedded] = np.clip(1 - (ranked[:, :1] - cosines) / spread, 0, 1)
    if query.lang not in scope.languages:
        keywords *= _CROSS_LANGUAGE_KEYWORD_WEIGHT
    evidence = np.array([keywords, meaning, coverage]).mean(axis=1).T

    order = np.argsort(-evidence[:, :2].sum(axis=1), kind="stable")
    by_row = dict(zip(rows[order].tolist(), evidence[order].tolist(), strict=True))
    # Take extra, since duplicates such as a repeated footer are removed below.
    wanted = _limit_per_page([*by_row], corpus, per_page)[: 2 * count]
    next_rows = (
        corpus.next_rows(np.array(wanted[:_NEXT_PASSAGE_FOR_TOP])).tolist()
        if per_page >= count
        else []
    )
    by_id = {corpus.ids[row]: by_row[row] for row in wanted + next_rows if row in by_row}
    passages = map(candidate, store.passages.fetch([*by_id]))
    hits = [Hit(_label_version(p, scope.versions.get(p.id)), *by_id[p.id]) for p in passages]
    return _promote_next_passages(_match_identifier_case(_distinct(hits), query.message))[:count]


def _label_version(passage: Candidate, version: str | None) -> Candidate:
    """Adds the version that was asked for to the title and context, for the judge and visitor."""
    if not version:
        return passage
    title, context = f"{passage.title} ({version})", f"Version {version} › {passage.context}"
    return replace(passage, title=title, context=context)


def _limit_per_page(rows: list[int], corpus: Corpus, limit: int) -> list[int]:
    taken: Counter[int] = Counter()
    kept = []
    for row in rows:
        taken[corpus.page_ids[row]] += 1
        if taken[corpus.page_ids[row]] <= limit:
            kept.append(row)
    return kept


def _distinct(hits: list[Hit]) -> list[Hit]:
    by_text: dict[tuple[bool, str], Hit] = {}
    for hit in hits:
        by_text.setdefault((hit.passage.card, hit.passage.text), hit)
    return [*by_text.values()]


def _match_identifier_case(hits: list[Hit], message: str) -> list[Hit]:
    """If a hit has -V as it was typed, drops those with only -v. The models ignore case."""
    identifier_sets = [
        set(identifiers(f"{hit.passage.context} {hit.passage.text}")) for hit in hits
    ]
    exact = set(identifiers(message)) & set[str]().union(*identifier_sets)
    return [
        hit
        for hit, names in zip(hits, identifier_sets, strict=True)
        if names & exact or {*map(str.lower, names)}.isdisjoint(map(str.lower, exact))
    ]


def _promote_next_passages(hits: list[Hit]) -> list[Hit]:
    """Moves up the passage after each top hit. An error's fix often follows its description."""
    next_passages = {(hit.passage.id + 1, hit.passage.url) for hit in hits[:_NEXT_PASSAGE_FOR_TOP]}
    rest = sorted(
        hits[_NEXT_PASSAGE_FOR_TOP:],
        key=lambda h: (h.passage.id, h.passage.url) not in next_passages,
    )
    return hits[:_NEXT_PASSAGE_FOR_TOP] + rest
