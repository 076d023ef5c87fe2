"""The vectors of an index."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sqlalchemy import ColumnElement, delete, exists, func, insert, literal, null, select, update

from tabside.errors import TabsideError
from tabside.store import schema
from tabside.store.columns import padded
from tabside.store.database import Repository, retried
from tabside.store.indexes import Index, require_current

Vector = NDArray[np.float32]

_NORM_TOLERANCE = 1e-3
_passage, _vector = schema.passages.c, schema.vectors.c
SAME_TEXT = (_vector.index_id == _passage.index_id) & (_vector.hash == _passage.hash)


class BadVectorError(TabsideError):
    pass


class WrongProfileError(BadVectorError):
    pass


def validate_vector(values: ArrayLike, weights: str, index: Index) -> Vector:
    """The vector, if it can be compared with the index's own."""
    if weights != index.weights:
        raise WrongProfileError(
            f"The vector has the wrong profile: the index uses {index.profile} ({index.weights})"
        )
    vector = np.asarray(values, dtype=np.float64)
    if vector.shape != (index.dimensions,):
        raise BadVectorError(
            f"The vector has the wrong length: {vector.size}, not {index.dimensions}"
        )
    if not np.isfinite(vector).all():
        raise BadVectorError("The vector has a value that is not finite")
    if abs((norm := np.hypot.reduce(vector)) - 1) > _NORM_TOLERANCE:
        raise BadVectorError(f"The vector has a norm of {norm:.4g}, not 1")
    return vector.astype("<f4")


def _lacks_vector(index: Index) -> ColumnElement[bool]:
    return (_passage.index_id == index.id) & ~exists().where(SAME_TEXT)


class Vectors(Repository):
    @retried
    def pending(self, index: Index, pages: Collection[int] | None = None) -> list[int]:
        """The ids of the passages that wait for a vector, one for each distinct text."""
        query = select(func.min(_passage.id)).where(_lacks_vector(index)).group_by(_passage.hash)
        if pages is not None:
            query = query.where(_passage.page_id.in_(pages))
        with self._database.reading() as db:
            return sorted(db.scalars(query))

    @retried
    def count_pending(self, index: Index) -> int:
        query = select(func.count(_passage.hash.distinct())).where(_lacks_vector(index))
        with self._database.reading() as db:
            return db.execute(query).scalar_one()

    @retried
    def texts(self, ids: Sequence[int]) -> dict[str, str]:
        """What to embed for these passages, by content hash."""
        query = select(_passage.hash, _passage.context + "\n" + _passage.text)
        with self._database.reading() as db:
            return dict(db.execute(query.where(_passage.id.in_(ids))).all())

    @retried
    def add(self, index: Index, weights: str, by_hash: dict[str, Vector]) -> None:
        rows = [
            {
                "index_id": index.id,
                "hash": hash,
                "vector": validate_vector(v, weights, index).tobytes(),
            }
            for hash, v in by_hash.items()
        ]
        stored = select(_vector.hash).where(_vector.index_id == index.id, _vector.hash.in_(by_hash))
        revision = {"vector_revision": schema.indexes.c.vector_revision + 1}
        with self._database.writing() as db:
            require_current(db, index)
            # Skip known hashes: saving a card may embed the same text at the same time as a sync.
            known = set(db.scalars(stored))
            if new := [row for row in rows if row["hash"] not in known]:
                db.execute(insert(schema.vectors), new)
            db.execute(update(schema.indexes).filter_by(id=index.id).values(revision))

    def after(self, index: Index, last_id: int) -> Iterator[tuple[int, str, Vector | None]]:
        """The id and content hash of each vector added since that one.

        Its values come too, unless the database searches them itself.
        """
        values = null() if self._database.searches_vectors else _vector.vector
        query = select(_vector.id, _vector.hash, values).order_by(_vector.id)
        with self._database.reading() as db:
            for id, hash, stored in db.execute(
                query.where(_vector.index_id == index.id, _vector.id > last_id)
            ):
                yield id, hash, np.frombuffer(stored, "<f4") if stored else None

    @retried
    def by_hash(self, index: Index, hashes: Collection[str]) -> dict[str, Vector]:
        query = select(_vector.hash, _vector.vector).where(_vector.hash.in_(hashes))
        with self._database.reading() as db:
            rows = db.execute(query.where(_vector.index_id == index.id))
            return {row.hash: np.frombuffer(row.vector, "<f4", index.dimensions) for row in rows}

    @retried
    def nearest(
        self, index: Index, vector: Vector, languages: list[str] | None, depth: int
    ) -> list[str]:
        """In MariaDB: the closest texts' hashes. A vector index would drop rows under a filter."""
        wanted = literal(padded(vector.astype("<f4").tobytes()))
        query = select(_vector.hash).where(_vector.index_id == index.id).limit(depth)
        if languages:
            in_language = (
                select(_passage.hash).join(schema.pages).where(schema.pages.c.lang.in_(languages))
            )
            query = query.where(_vector.hash.in_(in_language.where(_passage.index_id == index.id)))
        with self._database.reading() as db:
            return list(
                db.scalars(query.order_by(func.vec_distance_cosine(_vector.vector, wanted)))
            )

    @retried
    def remove_unused(self, index: Index) -> None:
        used = select(_passage.hash).where(_passage.index_id == index.id)
        unused = (_vector.index_id == index.id) & _vector.hash.not_in(used)
        with self._database.writing() as db:
            db.execute(delete(schema.vectors).where(unused))
