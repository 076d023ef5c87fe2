"""Finds a question's passages: keywords and vectors, fused by rank."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from tabside.models.encoders import Embedder
from tabside.search.corpus import Corpus
from tabside.search.nearest import Rows
from tabside.store.passages import Located
from tabside.store.store import Store
from tabside.store.vectors import Vector

_DEPTH = 200
_RRF_K = 20


@dataclass(frozen=True, slots=True)
class Hit:
    located: Located
    row: int
    # From 0 to 1, which is first place in every ranking.
    fused: float


def embed_question(text: str, embedder: Embedder) -> Vector:
    """The question's vector. Of one too long for the model, the end is what is being asked."""
    spans = embedder.token_spans(text)
    room = embedder.passage_room - 8
    vector: Vector = embedder.embed_queries(
        [text[spans[-room][0] :] if len(spans) > room else text]
    )[0]
    return vector


def rankings(corpus: Corpus, text: str, vector: Vector, languages: list[str]) -> list[list[int]]:
    """The rows by keyword and by meaning."""
    by_keywords = corpus.by_keywords(text, languages, _DEPTH)
    by_vector = corpus.by_vector(vector, languages, _DEPTH)
    return [by_keywords.tolist(), _with_unembedded(by_vector, by_keywords, corpus)]


def _with_unembedded(by_vector: Rows, by_keywords: Rows, corpus: Corpus) -> list[int]:
    """Give a passage that still waits for its vector its keyword rank, so it is not held back."""
    ranking: list[int] = by_vector.tolist()
    for rank, row in enumerate(by_keywords.tolist()):
        if not corpus.vectors.embedded[row]:
            ranking.insert(rank, row)
    return ranking


def fuse(weighted: Iterable[tuple[float, list[int]]]) -> list[tuple[int, float]]:
    """Reciprocal rank fusion: rows and their scores, best first."""
    scores: defaultdict[int, float] = defaultdict(float)
    total = 0.0
    for weight, ranking in weighted:
        total += weight
        for rank, row in enumerate(ranking):
            scores[row] += weight * _RRF_K / (_RRF_K + rank)
    return sorted(((row, score / total) for row, score in scores.items()), key=lambda r: -r[1])


def fetch(
    store: Store, corpus: Corpus, fused: list[tuple[int, float]], count: int, per_page: int
) -> list[Hit]:
    """The best `count` passages, without repeats of a text and with few from any one page."""
    chosen: dict[int, tuple[int, float]] = {}
    from_page: Counter[int] = Counter()
    for row, score in fused:
        from_page[corpus.page_ids[row]] += 1
        if from_page[corpus.page_ids[row]] <= per_page:
            chosen[corpus.ids[row]] = row, score
        # Some will turn out to be the same footer on several pages.
        if len(chosen) >= 4 * count:
            break
    hits: dict[str, Hit] = {}
    for located in store.passages.fetch(list(chosen)):
        hits.setdefault(located.passage.text, Hit(located, *chosen[located.id]))
    return list(hits.values())[:count]
