"""Questions that the site could not answer."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from sqlalchemy import delete, insert, select, update

from tabside.store.database import Repository, retried
from tabside.store.schema import gaps
from tabside.store.sites import Site
from tabside.store.vectors import Vector
from tabside.text.terms import words

RETENTION = timedelta(days=90)
MAX_GAPS = 5000


@dataclass(frozen=True, slots=True)
class Gap:
    id: int
    question: str
    lang: str
    times: int
    day: date
    weights: str
    """Which embedding model made the vector. Empty until one has."""
    vector: Vector


class Gaps(Repository):
    @retried
    def add(self, site: Site, question: str, lang: str, day: date) -> None:
        wording = hashlib.sha256(" ".join(words(question)).encode()).hexdigest()
        key = {"site_id": site.id, "hash": wording}
        increment = update(gaps).filter_by(**key).values(times=gaps.c.times + 1, day=day)
        new = {"question": question, "lang": lang, "times": 1, "weights": "", "vector": b""}
        newest_first = select(gaps.c.id).filter_by(site_id=site.id)
        newest_first = newest_first.order_by(gaps.c.day.desc(), gaps.c.id.desc())
        with self._database.writing() as db:
            if not db.execute(increment).rowcount:
                db.execute(insert(gaps).values(key | new | {"day": day}))
                surplus = db.scalars(newest_first.offset(MAX_GAPS)).all()
                db.execute(delete(gaps).where(gaps.c.id.in_(surplus)))

    @retried
    def all(self, site: Site, today: date) -> list[Gap]:
        """The most asked first."""
        query = select(gaps).filter_by(site_id=site.id).where(gaps.c.day >= today - RETENTION)
        with self._database.reading() as db:
            rows = db.execute(query.order_by(gaps.c.times.desc(), gaps.c.day.desc(), gaps.c.id))
            return [
                Gap(
                    r.id,
                    r.question,
                    r.lang,
                    r.times,
                    r.day,
                    r.weights,
                    np.frombuffer(r.vector, "<f4"),
                )
                for r in rows
            ]

    @retried
    def without_vector(self, site: Site, weights: str) -> dict[int, str]:
        query = select(gaps.c.id, gaps.c.question).filter_by(site_id=site.id)
        with self._database.reading() as db:
            return dict(db.execute(query.where(gaps.c.weights != weights)).all())

    @retried
    def set_vectors(self, weights: str, by_id: Mapping[int, Vector]) -> None:
        with self._database.writing() as db:
            for number, vector in by_id.items():
                values = {"weights": weights, "vector": vector.astype("<f4").tobytes()}
                db.execute(update(gaps).filter_by(id=number).values(values))

    @retried
    def remove(self, site: Site, ids: Collection[int]) -> None:
        with self._database.writing() as db:
            db.execute(delete(gaps).filter_by(site_id=site.id).where(gaps.c.id.in_(ids)))

    @retried
    def expire(self, today: date) -> None:
        with self._database.writing() as db:
            db.execute(delete(gaps).where(gaps.c.day < today - RETENTION))
