"""What a search needs of an index, held in memory and kept in step with the store."""

import threading
import time
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from tabside.search.keywords import KeywordIndex
from tabside.store.indexes import Index
from tabside.store.store import Store
from tabside.store.vectors import Vector
from tabside.text.terms import terms

Rows = NDArray[np.intp]

# While pages pour in, a large corpus is rebuilt for at most a fifth of the time.
_REST_PER_BUILD = 4
_SLOW_BUILD_SECONDS = 0.25


class Corpus:
    """The published passages of an index, numbered by row."""

    def __init__(self, store: Store, index: Index) -> None:
        self.index = index
        self.ids: list[int] = []
        self.page_ids: list[int] = []
        self.hashes: list[str] = []
        by_language = defaultdict(list)
        self._rows_by_hash = defaultdict(list)
        for row, entry in enumerate(store.passages.entries(index)):
            self.ids.append(entry.id)
            self.page_ids.append(entry.page_id)
            self.hashes.append(entry.hash)
            self._rows_by_hash[entry.hash].append(row)
            by_language[entry.lang].append((row, entry.terms))
        largest_first = sorted(by_language.items(), key=lambda item: -len(item[1]))
        self.keywords = {lang: KeywordIndex(passages) for lang, passages in largest_first}

        self.vectors = np.zeros((len(self.ids), index.dimensions), dtype=np.float32)
        self.embedded = np.zeros(len(self.ids), dtype=bool)
        self._last_vector = 0
        self._vector_revision = -1

    def load_vectors(self, store: Store, index: Index) -> None:
        """Take in the vectors that were added since the last call."""
        if index.vector_revision == self._vector_revision:
            return
        for number, hash, vector in store.vectors.after(index, self._last_vector):
            for row in self._rows_by_hash.get(hash, ()):
                self.vectors[row] = vector
                self.embedded[row] = True
            self._last_vector = number
        self._vector_revision = index.vector_revision

    def languages_for(self, lang: str) -> list[str]:
        """The visitor's language, or all the site's if it has no page in that one."""
        return [lang] if lang in self.keywords else list(self.keywords)

    def by_keywords(self, text: str, languages: list[str], depth: int) -> Rows:
        scores = np.zeros(len(self.ids), dtype=np.float32)
        for lang in languages:
            self.keywords[lang].add_scores(terms(text, lang), scores)
        return _best(np.flatnonzero(scores), scores, depth)

    def by_vector(self, vector: Vector, languages: list[str], depth: int) -> Rows:
        rows = np.concatenate([self.keywords[lang].rows for lang in languages]).astype(np.intp)
        return _best(rows[self.embedded[rows]], self.vectors @ vector, depth)


def _best(rows: Rows, scores: NDArray[np.float32], depth: int) -> Rows:
    if len(rows) > depth:
        rows = np.sort(rows[np.argpartition(-scores[rows], depth)[:depth]])
    return rows[np.argsort(-scores[rows], kind="stable")]


class Corpora:
    """Each site's corpus, loaded when first searched."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: dict[int, tuple[Corpus, float]] = {}
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def current(self, index: Index, fresh: bool = False) -> Corpus:
        with self._locks[index.site_id]:
            corpus, rest_until = self._loaded.get(index.site_id, (None, 0.0))
            if (
                corpus is None
                or corpus.index.id != index.id
                or (
                    corpus.index.text_revision < index.text_revision
                    and (fresh or time.monotonic() >= rest_until)
                )
            ):
                started = time.monotonic()
                corpus = Corpus(self._store, index)
                took = time.monotonic() - started
                rest = _REST_PER_BUILD * took if took > _SLOW_BUILD_SECONDS else 0
                self._loaded[index.site_id] = corpus, time.monotonic() + rest
            corpus.load_vectors(self._store, index)
            return corpus
