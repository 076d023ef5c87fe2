"""What a search needs of an index, held in memory and kept in step with the store."""

import threading
import time
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from tabside.content.versions import PageSummary, Versions, parse
from tabside.index.keywords import KeywordIndex
from tabside.index.vectors import DatabaseVectors, InMemoryVectors, RowIndices
from tabside.store.database import retried
from tabside.store.indexes import Index
from tabside.store.sources import published_path
from tabside.store.store import Store
from tabside.store.vectors import Vector
from tabside.text.terms import search_terms

# While a sync adds pages, a large corpus spends at most a fifth of the time being rebuilt.
_COOLDOWN_FACTOR = 4
_SLOW_BUILD_SECONDS = 0.25


class SearchScope(NamedTuple):
    languages: list[str]
    allowed: NDArray[np.bool_]
    """For each row, whether it may be returned."""
    versions: dict[int, str]
    """By passage id, where the question named the version."""


class Corpus:
    """The published passages of an index, numbered by row."""

    def __init__(self, store: Store, index: Index) -> None:
        self.index = index
        self.ids: list[int] = []
        self.page_ids: list[int] = []
        self.hashes: list[str] = []
        by_language, self._rows_of = defaultdict(list), defaultdict[str, list[int]](list)
        pages: dict[str, PageSummary] = {}
        self._rows_at = defaultdict[str, list[int]](list)
        for row, entry in enumerate(store.passages.entries(index)):
            self.ids.append(entry.id)
            self.page_ids.append(entry.page_id)
            self.hashes.append(entry.hash)
            by_language[entry.lang].append((row, entry.terms))
            self._rows_of[entry.path].append(row)
            self._rows_at[entry.url].append(row)
            if entry.path not in pages:
                pages[entry.path] = PageSummary(entry.title, set(), published_path(entry.url))
            pages[entry.path].passages.add(entry.hash)
        self.versions = Versions(pages)
        largest_first = sorted(by_language.items(), key=lambda item: -len(item[1]))
        self.keywords = {lang: KeywordIndex(passages) for lang, passages in largest_first}
        kind = DatabaseVectors if store.database.searches_vectors else InMemoryVectors
        self.vectors = kind(store, index, self.hashes)

    def scope(self, lang: str, question: str = "", page: str = "", prefix: str = "") -> SearchScope:
        """What may answer: the visitor's language if the site has it, and one of its versions."""
        excluded, asked = self.versions.choose(question, page)
        allowed = self._under(prefix)
        # A prefix that names a version leaves no other to choose.
        if not parse(f"{prefix}/").version:
            allowed[[row for path in excluded for row in self._rows_of[path]]] = False
        named = {self.ids[row]: name for path, name in asked.items() for row in self._rows_of[path]}
        present = [each for each, index in self.keywords.items() if allowed[index.rows].any()]
        return SearchScope([lang] if lang in present else present, allowed, named)

    def _under(self, prefix: str) -> NDArray[np.bool_]:
        if not (folder := prefix.strip("/")):
            return np.ones(len(self.ids), bool)
        allowed, start = np.zeros(len(self.ids), bool), f"/{unquote(folder)}/"
        allowed[
            [row for path, rows in self._rows_by_path if path.startswith(start) for row in rows]
        ] = True
        return allowed

    @cached_property
    def _rows_by_path(self) -> list[tuple[str, list[int]]]:
        return [(f"{published_path(url)}/", rows) for url, rows in self._rows_at.items()]

    def keyword_scores(self, text: str, scope: SearchScope) -> NDArray[np.float32]:
        """The BM25 score of every row."""
        scores = np.zeros(len(self.ids), dtype=np.float32)
        for lang in scope.languages:
            self.keywords[lang].add_scores(search_terms(text, lang), scores)
        return scores * scope.allowed

    def next_rows(self, rows: RowIndices) -> RowIndices:
        """The next row of the same page, for those that have one."""
        pages, after = self.page_ids, rows[rows + 1 < len(self.ids)].tolist()
        return np.array([row + 1 for row in after if pages[row + 1] == pages[row]], np.intp)

    def by_vector(self, vector: Vector, scope: SearchScope, depth: int) -> RowIndices:
        languages = scope.languages
        rows = np.concatenate([self.keywords[lang].rows for lang in languages]).astype(np.intp)
        filtered = languages if len(languages) < len(self.keywords) else None
        return self.vectors.nearest(vector, rows[scope.allowed[rows]], filtered, depth)


class CorpusCache:
    """Each site's corpus, loaded when first searched."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._loaded: dict[int, tuple[Corpus, float]] = {}
        self._locks: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)

    def current(self, index: Index, fresh: bool = False) -> Corpus:
        with self._locks[index.site_id]:
            corpus, cooldown_until = self._loaded.get(index.site_id, (None, 0.0))
            if (
                corpus is None
                or corpus.index.id != index.id
                or (
                    corpus.index.text_revision < index.text_revision
                    and (fresh or time.monotonic() >= cooldown_until)
                )
            ):
                started = time.monotonic()
                corpus = retried(Corpus)(self._store, index)
                took = time.monotonic() - started
                cooldown = _COOLDOWN_FACTOR * took if took > _SLOW_BUILD_SECONDS else 0
                self._loaded[index.site_id] = corpus, time.monotonic() + cooldown
            retried(corpus.vectors.catch_up)(index.vector_revision)
            return corpus
