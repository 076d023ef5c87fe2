"""Paired Studio tabs and their calls. The tab and its client may reach different servers."""

import secrets
import time
from typing import Any

from sqlalchemy import delete, func, insert, select, update

from tabside.store.database import Repository, retried
from tabside.store.schema import pairings, tab_calls, tabs
from tabside.store.secrets import digest

_MAX_TABS = 1000
_IDLE_EXPIRY_SECONDS = 600
Json = dict[str, Any]


def _now_ms() -> int:
    return int(time.time() * 1000)


def _open_calls(code: str) -> Any:
    calls = select(tab_calls.c.id, tab_calls.c.call).filter_by(tab_id=code, claimed=False)
    return calls.where(tab_calls.c.claim_by > _now_ms())


class Tabs(Repository):
    @retried
    def open(self, code: str, secret: str) -> bool:
        """Registers a tab. Returns False if too many are open."""
        now = int(time.time())
        with self._database.writing() as db:
            db.execute(delete(tabs).where(tabs.c.seen < now - _IDLE_EXPIRY_SECONDS))
            if db.execute(select(func.count()).select_from(tabs)).scalar_one() >= _MAX_TABS:
                return False
            db.execute(insert(tabs).values(id=code, secret=digest(secret), seen=now))
        return True

    @retried
    def secret_digest(self, code: str) -> str | None:
        with self._database.reading() as db:
            found: str | None = db.scalar(select(tabs.c.secret).filter_by(id=code))
        return found

    @retried
    def close(self, code: str) -> None:
        with self._database.writing() as db:
            db.execute(delete(tabs).filter_by(id=code))

    @retried
    def has_calls(self, code: str) -> bool:
        with self._database.reading() as db:
            return bool(db.scalar(_open_calls(code)))

    @retried
    def claim(self, code: str) -> dict[str, Json]:
        """Claims the calls whose deadline has not passed, so a tab that wakes late runs none."""
        with self._database.writing() as db:
            db.execute(update(tabs).filter_by(id=code).values(seen=int(time.time())))
            calls: dict[str, Json] = dict(db.execute(_open_calls(code)).all())
            db.execute(update(tab_calls).where(tab_calls.c.id.in_(calls)).values(claimed=True))
        return calls

    @retried
    def answer(self, code: str, id: str, result: Json) -> None:
        with self._database.writing() as db:
            db.execute(update(tab_calls).filter_by(tab_id=code, id=id).values(result=result))

    @retried
    def send(self, code: str, call: Json, claim_seconds: float) -> str | None:
        """The call's id, or None if there is no such tab."""
        values = {"id": secrets.token_hex(8), "call": call, "claimed": False}
        claim_by = _now_ms() + int(1000 * claim_seconds)
        with self._database.writing() as db:
            if not db.scalar(select(tabs.c.id).filter_by(id=code)):
                return None
            db.execute(insert(tab_calls).values(**values, tab_id=code, claim_by=claim_by))
        return str(values["id"])

    @retried
    def progress(self, id: str) -> tuple[bool, Json | None]:
        """Whether the call is claimed, and its result."""
        with self._database.reading() as db:
            row = db.execute(select(tab_calls).filter_by(id=id)).first()
        return (row.claimed, row.result) if row else (False, None)

    @retried
    def drop(self, id: str) -> bool:
        """Returns whether the tab had claimed it."""
        with self._database.writing() as db:
            claimed = db.scalar(select(tab_calls.c.claimed).filter_by(id=id))
            db.execute(delete(tab_calls).filter_by(id=id))
        return bool(claimed)

    @retried
    def pair(self, client: str, code: str) -> None:
        with self._database.writing() as db:
            db.execute(delete(pairings).filter_by(client=digest(client)))
            if db.scalar(select(tabs.c.id).filter_by(id=code)):
                db.execute(insert(pairings).values(client=digest(client), tab_id=code))

    @retried
    def paired(self, client: str) -> str | None:
        with self._database.reading() as db:
            code: str | None = db.scalar(select(pairings.c.tab_id).filter_by(client=digest(client)))
        return code
