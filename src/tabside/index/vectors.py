"""The two ways to find the passages nearest to a vector. Both are exact."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tabside.store.indexes import Index
from tabside.store.store import Store
from tabside.store.vectors import Vector

RowIndices = NDArray[np.intp]


def top_rows(rows: RowIndices, scores: NDArray[np.float32], depth: int) -> RowIndices:
    if len(rows) > depth:
        rows = np.sort(rows[np.argpartition(-scores[rows], depth)[:depth]])
    return rows[np.argsort(-scores[rows], kind="stable")]


class InMemoryVectors:
    """A scan of one matrix."""

    def __init__(self, store: Store, index: Index, hashes: Sequence[str]) -> None:
        self._store, self._index, self._hashes = store, index, hashes
        self._rows_by_hash = defaultdict(list)
        for row, hash in enumerate(hashes):
            self._rows_by_hash[hash].append(row)
        self.embedded = np.zeros(len(hashes), dtype=bool)
        # The system allocates no memory for these zeros until they are written.
        self._matrix = np.zeros((len(hashes), index.dimensions), dtype=np.float32)
        self._last_id, self._revision = 0, -1

    def catch_up(self, revision: int) -> None:
        """Take in the vectors that were added since the last call."""
        if revision == self._revision:
            return
        for number, hash, vector in self._store.vectors.after(self._index, self._last_id):
            for row in self._rows_by_hash.get(hash, ()):
                if vector is not None:
                    self._matrix[row] = vector
                self.embedded[row] = True
            self._last_id = number
        self._revision = revision

    def of(self, rows: list[int]) -> NDArray[np.float32]:
        """Zeros for a passage that has no vector yet."""
        return self._matrix[rows]

    def nearest(
        self, vector: Vector, among: RowIndices, languages: list[str] | None, depth: int
    ) -> RowIndices:
        """`among` holds only rows in those languages. None means all of them."""
        return top_rows(among[self.embedded[among]], self._matrix @ vector, depth)


class DatabaseVectors(InMemoryVectors):
    """MariaDB stores and searches the vectors. This tracks only which rows have one."""

    def of(self, rows: list[int]) -> NDArray[np.float32]:
        found = self._store.vectors.by_hash(self._index, [self._hashes[row] for row in rows])
        none = np.zeros(self._index.dimensions, np.float32)
        return np.array([found.get(self._hashes[row], none) for row in rows])

    def nearest(
        self, vector: Vector, among: RowIndices, languages: list[str] | None, depth: int
    ) -> RowIndices:
        wanted = depth
        # The database cannot filter by site version, so fetch more until enough rows remain.
        while True:
            hashes = self._store.vectors.nearest(self._index, vector, languages, wanted)
            found = [row for hash in hashes for row in self._rows_by_hash.get(hash, ())]
            rows = np.array(found, np.intp)[np.isin(found, among)]
            if len(rows) >= depth or len(hashes) < wanted:
                return rows[:depth]
            wanted *= 4
