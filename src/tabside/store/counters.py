"""Daily counts of a site's answers, refusals and ratings."""

from collections import Counter, defaultdict
from datetime import date
from typing import Literal

from sqlalchemy import insert, select, update

from tabside.store.database import Repository, retried
from tabside.store.schema import counters
from tabside.store.sites import Site

# The server does not learn how a `private` question ended.
CounterName = Literal["quote", "device", "cloud", "not_found", "private", "up", "down"]


class Counters(Repository):
    @retried
    def add(self, site: Site, day: date, event: CounterName) -> None:
        key = {"site_id": site.id, "day": day, "name": event}
        increment = update(counters).filter_by(**key).values(total=counters.c.total + 1)
        with self._database.writing() as db:
            if not db.execute(increment).rowcount:
                db.execute(insert(counters).values(key | {"total": 1}))

    @retried
    def since(self, site: Site, first: date) -> defaultdict[date, Counter[str]]:
        days: defaultdict[date, Counter[str]] = defaultdict(Counter)
        query = select(counters).filter_by(site_id=site.id).where(counters.c.day >= first)
        with self._database.reading() as db:
            for row in db.execute(query):
                days[row.day][row.name] = row.total
        return days
