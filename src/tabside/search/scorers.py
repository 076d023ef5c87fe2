"""The two ways of scoring text against a question: the reranker, and sentence embeddings."""

from collections.abc import Sequence
from typing import Protocol

from tabside.models.encoders import Embedder
from tabside.search import encoders
from tabside.search.corpus import Corpus
from tabside.search.judge import in_context
from tabside.search.retrieve import Hit
from tabside.store.vectors import Vector


class Scorer(Protocol):
    """Each text's score is its mean over the wordings of the question."""

    def passages(self, hits: Sequence[Hit]) -> list[float]: ...
    def lines(self, hit: Hit) -> list[float]: ...


class RerankerScorer:
    def __init__(self, wordings: Sequence[str]) -> None:
        self._wordings = wordings

    def passages(self, hits: Sequence[Hit]) -> list[float]:
        return self._score([hit.located.passage.with_context for hit in hits])

    def lines(self, hit: Hit) -> list[float]:
        return self._score(in_context(hit.located.passage.context, hit.located.passage.lines))

    def _score(self, texts: list[str]) -> list[float]:
        each = [encoders.reranker().score(wording, texts) for wording in self._wordings]
        return [sum(scores) / len(each) for scores in zip(*each, strict=True)]


class EmbeddingScorer:
    def __init__(self, vectors: Sequence[Vector], embedder: Embedder, corpus: Corpus) -> None:
        self._question = sum(vectors) / len(vectors)
        self._embedder, self._corpus = embedder, corpus

    def passages(self, hits: Sequence[Hit]) -> list[float]:
        vectors = self._corpus.vectors.of([hit.row for hit in hits])
        waiting = [i for i, hit in enumerate(hits) if not self._corpus.vectors.embedded[hit.row]]
        texts = [hits[i].located.passage.with_context for i in waiting]
        vectors[waiting] = self._embedder.embed_passages(texts)
        return list(map(float, vectors @ self._question))

    def lines(self, hit: Hit) -> list[float]:
        # A sentence's vector is blurred by a long title, so only the nearest heading is given.
        passage = hit.located.passage
        texts = in_context(passage.context.rpartition(" › ")[2], passage.lines)
        return list(map(float, self._embedder.embed_passages(texts) @ self._question))
