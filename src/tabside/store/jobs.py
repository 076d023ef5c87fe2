"""Each site's indexing job. A request stays until it is served, so any server can take it up."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert, select, update

from tabside.store.database import Repository, retried
from tabside.store.schema import jobs
from tabside.store.sites import Site


@dataclass(frozen=True, slots=True)
class Job:
    site_id: int
    asked: int = 0
    served: int = 0
    sync: int = 0
    embedding: str | None = None
    progress: dict[str, Any] | None = None
    result: dict[str, Any] | None = None
    synced: int = 0

    @property
    def pending(self) -> bool:
        return self.asked > self.served

    @property
    def wants_sync(self) -> bool:
        return self.sync > self.served


class Jobs(Repository):
    @retried
    def get(self, site: Site) -> Job:
        with self._database.reading() as db:
            row = db.execute(select(jobs).filter_by(site_id=site.id)).first()
        return Job(**row._asdict()) if row else Job(site.id)

    @retried
    def request(self, site: Site, sync: bool, embedding: str | None = None) -> None:
        """Requests that arrive before the job starts are served by one run."""
        with self._database.writing() as db:
            number = _last_request_number(db, site) + 1
            values = {"asked": number, "sync": sync and number, "embedding": embedding}
            wanted = {name: value for name, value in values.items() if value}
            db.execute(update(jobs).filter_by(site_id=site.id).values(wanted))

    @retried
    def note_sync(self, site: Site) -> None:
        """Records a sync that ran outside a job, so that the schedule counts from it."""
        with self._database.writing() as db:
            _last_request_number(db, site)
            db.execute(update(jobs).filter_by(site_id=site.id).values(synced=int(time.time())))

    @retried
    def report(self, job: Job, progress: dict[str, Any]) -> None:
        with self._database.writing() as db:
            db.execute(update(jobs).filter_by(site_id=job.site_id).values(progress=progress))

    @retried
    def finish(self, job: Job, result: dict[str, Any]) -> None:
        """`job` is as it was when the run began."""
        now = int(time.time())
        values = {"served": job.asked, "progress": None, "result": result | {"time": now}}
        row = update(jobs).filter_by(site_id=job.site_id)
        with self._database.writing() as db:
            db.execute(row.values(values | ({"synced": now} if job.wants_sync else {})))
            db.execute(row.filter_by(embedding=job.embedding).values(embedding=None))


def _last_request_number(db: Connection, site: Site) -> int:
    """The number of the last request. The site's row is made if need be."""
    asked: int | None = db.scalar(select(jobs.c.asked).filter_by(site_id=site.id))
    if asked is None:
        db.execute(insert(jobs).values(site_id=site.id, asked=0, served=0, sync=0, synced=0))
    return asked or 0
