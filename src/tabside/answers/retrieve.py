"""The second step: the passages that may answer, found by keyword and by meaning."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tabside.answers.candidates import Candidate, candidate
from tabside.answers.understand import Query
from tabside.index.corpus import Corpus
from tabside.index.vectors import best
from tabside.models.encoders import Embedder
from tabside.store.store import Store
from tabside.store.vectors import Vector
from tabside.text.terms import identifiers

NEAREST = 64
"""Meaning is measured from the last of this many passages, which a browser gets too."""
POOL = 24
_FOLLOWED = 2
# Across languages a shared word is an accident, and only the vectors carry meaning.
_KEYWORDS_ACROSS_LANGUAGES = 0.25


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Candidate
    keywords: float
    """BM25, where the best passage has 1."""
    meaning: float
    """The cosine, where the nearest passage has 1 and the last of the `NEAREST` has 0."""
    coverage: float
    """BM25, where a passage with each of the question's terms once has about 1."""

    @property
    def fused(self) -> float:
        return (self.keywords + self.meaning) / 2


def embed_questions(texts: Sequence[str], embedder: Embedder) -> list[Vector]:
    """One that is too long for the model is embedded in halves."""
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
    count: int = POOL,
    per_page: int = POOL,
) -> list[Hit]:
    """The best passages first. `vectors` has one for each of the query's wordings."""
    scope = corpus.scope(query.lang, query.message)
    if not scope.languages:
        return []
    # With few passages allowed from a page, it takes a deeper search to fill the count.
    depth = max(NEAREST, 4 * count) if per_page < count else NEAREST
    coverage = np.array([corpus.keyword_scores(text, scope) for text in query.wordings])
    nearest = [corpus.by_vector(vector, scope, depth) for vector in vectors]
    found = np.concatenate([*nearest, *(best(np.flatnonzero(s), s, depth) for s in coverage)])
    if not len(found):
        return []
    rows = np.unique(np.concatenate([found, corpus.following(found)]))

    coverage = coverage[:, rows]
    keywords = coverage / np.maximum(coverage.max(axis=1, keepdims=True), 1e-9)
    meaning, embedded = keywords.copy(), corpus.vectors.embedded[rows]
    # A passage that still waits for its vector keeps its keyword score, and is not held back.
    if embedded.any():
        cosines = np.array(vectors) @ corpus.vectors.of(rows[embedded].tolist()).T
        ranked = -np.sort(-cosines)[:, :NEAREST]
        spread = np.maximum(ranked[:, :1] - ranked[:, -1:], 1e-9)
        meaning[:, embedded] = np.clip(1 - (ranked[:, :1] - cosines) / spread, 0, 1)
    if query.lang not in scope.languages:
        keywords *= _KEYWORDS_ACROSS_LANGUAGES
    evidence = np.array([keywords, meaning, coverage]).mean(axis=1).T

    order = np.argsort(-evidence[:, :2].sum(axis=1), kind="stable")
    by_row = dict(zip(rows[order].tolist(), evidence[order].tolist(), strict=True))
    # Some will turn out to be the same footer on several pages.
    wanted = _few_from_each_page([*by_row], corpus, per_page)[: 2 * count]
    sequels = corpus.following(np.array(wanted[:_FOLLOWED])).tolist() if per_page >= count else []
    by_id = {corpus.ids[row]: by_row[row] for row in wanted + sequels if row in by_row}
    passages = map(candidate, store.passages.fetch([*by_id]))
    hits = [Hit(_versioned(p, scope.versions.get(p.id)), *by_id[p.id]) for p in passages]
    return _with_sequels(_in_case(_distinct(hits), query.message))[:count]


def _versioned(passage: Candidate, version: str | None) -> Candidate:
    """The judge and the visitor should both see that this is the version that was asked for."""
    if not version:
        return passage
    title, context = f"{passage.title} ({version})", f"Version {version} › {passage.context}"
    return replace(passage, title=title, context=context)


def _few_from_each_page(rows: list[int], corpus: Corpus, most: int) -> list[int]:
    taken: Counter[int] = Counter()
    kept = []
    for row in rows:
        taken[corpus.page_ids[row]] += 1
        if taken[corpus.page_ids[row]] <= most:
            kept.append(row)
    return kept


def _distinct(hits: list[Hit]) -> list[Hit]:
    by_text: dict[tuple[bool, str], Hit] = {}
    for hit in hits:
        by_text.setdefault((hit.passage.card, hit.passage.text), hit)
    return [*by_text.values()]


def _in_case(hits: list[Hit], message: str) -> list[Hit]:
    """If a passage has -V as it was typed, those with only -v go. The models do not see case."""
    found = [set(identifiers(f"{hit.passage.context} {hit.passage.text}")) for hit in hits]
    exact = set(identifiers(message)) & set[str]().union(*found)
    return [
        hit
        for hit, names in zip(hits, found, strict=True)
        if names & exact or {*map(str.lower, names)}.isdisjoint(map(str.lower, exact))
    ]


def _with_sequels(hits: list[Hit]) -> list[Hit]:
    """A pasted error finds its description, and the fix is in the section's next passage."""
    leaders = {(hit.passage.id + 1, hit.passage.url) for hit in hits[:_FOLLOWED]}
    rest = sorted(hits[_FOLLOWED:], key=lambda h: (h.passage.id, h.passage.url) not in leaders)
    return hits[:_FOLLOWED] + rest
