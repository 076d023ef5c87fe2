"""Which embedding model a site is indexed with."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select, update

from tabside.errors import TabsideError
from tabside.store import schema
from tabside.store.columns import MARIADB_DIMENSIONS
from tabside.store.database import Database, Repository, retried


class StaleBatchError(TabsideError):
    """The page or the index was replaced while this write was being prepared."""


@dataclass(frozen=True, slots=True)
class Index:
    id: int
    site_id: int
    profile: str
    weights: str
    dimensions: int
    chosen: bool
    live: bool
    text_revision: int
    vector_revision: int


class Indexes(Repository):
    def live(self, site_id: int) -> Index | None:
        """The index that answers questions."""
        return next((index for index in self.all(site_id) if index.live), None)

    def newest(self, site_id: int) -> Index | None:
        """The index being built, or else the live one."""
        return next(iter(self.all(site_id)), None)

    @retried
    def ensure(
        self, site_id: int, profile: str, weights: str, dimensions: int, chosen: bool
    ) -> Index:
        """The site's index for these weights. Any other unfinished index is dropped."""
        check_dimensions(self._database, profile, dimensions)
        key = {"site_id": site_id, "weights": weights}
        values = {"profile": profile, "chosen": chosen, "dimensions": dimensions}
        unfinished = delete(schema.indexes).filter_by(site_id=site_id, live=False)
        with self._database.writing() as db:
            db.execute(unfinished.where(schema.indexes.c.weights != weights))
            if not db.execute(update(schema.indexes).filter_by(**key).values(values)).rowcount:
                new = {"live": False, "text_revision": 0, "vector_revision": 0}
                db.execute(insert(schema.indexes).values(key | values | new))
        return next(index for index in self.all(site_id) if index.weights == weights)

    @retried
    def make_live(self, index: Index) -> None:
        """Answer from this index from now on, and drop the one before."""
        others = delete(schema.indexes).where(schema.indexes.c.id != index.id)
        with self._database.writing() as db:
            require_current(db, index)
            db.execute(others.filter_by(site_id=index.site_id))
            db.execute(update(schema.indexes).filter_by(id=index.id).values(live=True))

    @retried
    def all(self, site_id: int) -> list[Index]:
        """The newest first."""
        query = select(schema.indexes).filter_by(site_id=site_id)
        with self._database.reading() as db:
            rows = db.execute(query.order_by(schema.indexes.c.id.desc()))
            return [Index(**row._asdict()) for row in rows]


def check_dimensions(database: Database, profile: str, dimensions: int) -> None:
    if database.searches_vectors and dimensions > MARIADB_DIMENSIONS:
        raise TabsideError(
            f"{profile} has {dimensions} dimensions, and MariaDB holds {MARIADB_DIMENSIONS}"
        )


def mark_text_changed(db: Connection, site_id: int, index_id: int | None = None) -> None:
    """Bumps the text revision of one index, or all of a site's, so that servers reload them."""
    key = {"id": index_id} if index_id else {"site_id": site_id}
    revision = schema.indexes.c.text_revision
    db.execute(update(schema.indexes).filter_by(**key).values(text_revision=revision + 1))


def require_current(db: Connection, index: Index) -> None:
    if not db.scalar(select(schema.indexes.c.id).filter_by(id=index.id)):
        raise StaleBatchError(f"The site is no longer being indexed with {index.profile}")
