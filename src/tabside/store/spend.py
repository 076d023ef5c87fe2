"""How many tokens the cloud relay has spent each day."""

from datetime import date

from sqlalchemy import insert, select, update

from tabside.store.database import Repository, retried
from tabside.store.schema import cloud_spend


class Spend(Repository):
    @retried
    def on(self, day: date) -> int:
        with self._database.reading() as db:
            return db.scalar(select(cloud_spend.c.tokens).filter_by(day=day)) or 0

    @retried
    def reserve(self, day: date, tokens: int, budget: int) -> bool:
        """Set tokens aside, unless that would pass the budget, whatever other processes do."""
        total = cloud_spend.c.tokens + tokens
        within = update(cloud_spend).filter_by(day=day).where(total <= budget)
        with self._database.writing() as db:
            if not db.execute(select(cloud_spend).filter_by(day=day)).first():
                db.execute(insert(cloud_spend).values(day=day, tokens=0))
            return bool(db.execute(within.values(tokens=total)).rowcount)

    @retried
    def settle(self, day: date, reserved: int, spent: int) -> None:
        """Replace a reservation with what was really spent."""
        total = cloud_spend.c.tokens - reserved + spent
        with self._database.writing() as db:
            db.execute(update(cloud_spend).filter_by(day=day).values(tokens=total))
