"""Rate limits, which all servers share."""

import hmac
import time
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from tabside.store.database import Repository, retried
from tabside.store.schema import limits
from tabside.store.secrets import Secrets


class Rate(NamedTuple):
    amount: int
    seconds: int


class Limits(Repository):
    @retried
    def hit(self, rate: Rate, *who: str) -> int:
        """Counts a hit. Returns 0, or the seconds until the window ends if the limit is reached."""
        key, now = self._hash(rate, who), int(time.time())
        window = select(limits).filter_by(hash=key).where(limits.c.expires > now)
        # Check in a read transaction first, so that a flood of requests causes no writes.
        with self._database.reading() as db:
            if (row := db.execute(window).first()) and row.hits >= rate.amount:
                return int(row.expires - now)
        with self._database.writing() as db:
            if not (row := db.execute(window).first()):
                db.execute(delete(limits).where(limits.c.expires <= now))
                db.execute(insert(limits).values(hash=key, hits=1, expires=now + rate.seconds))
            elif row.hits >= rate.amount:
                return int(row.expires - now)
            else:
                db.execute(update(limits).filter_by(hash=key).values(hits=row.hits + 1))
        return 0

    @retried
    def wait(self, rate: Rate, *who: str) -> int:
        """What `hit` would return, without counting a hit."""
        key, now = self._hash(rate, who), int(time.time())
        with self._database.reading() as db:
            row = db.execute(select(limits).filter_by(hash=key)).first()
        return max(int(row.expires - now), 0) if row and row.hits >= rate.amount else 0

    @retried
    def clear(self, rate: Rate, *who: str) -> None:
        key = self._hash(rate, who)
        with self._database.writing() as db:
            db.execute(delete(limits).filter_by(hash=key))

    @cached_property
    def _key(self) -> bytes:
        return Secrets(self._database).key("limits").encode()

    def _hash(self, rate: Rate, who: tuple[str, ...]) -> str:
        return hmac.digest(self._key, repr((rate, who)).encode(), "sha256").hex()
