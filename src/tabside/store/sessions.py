"""Who is signed in to the admin."""

import time
from dataclasses import dataclass
from secrets import token_urlsafe

from sqlalchemy import delete, insert, select, update

from tabside.store.accounts import Account
from tabside.store.database import Repository, retried
from tabside.store.schema import sessions
from tabside.store.secrets import digest

LIFETIME_SECONDS = 12 * 3600


@dataclass(frozen=True, slots=True)
class Session:
    account_id: int
    notice: dict[str, str] | None
    """What the next page should say about the last action."""


class Sessions(Repository):
    @retried
    def open(self, account: Account) -> str:
        token, now = token_urlsafe(), int(time.time())
        values = {"hash": digest(token), "account_id": account.id}
        with self._database.writing() as db:
            db.execute(delete(sessions).where(sessions.c.expires <= now))
            db.execute(insert(sessions).values(values | {"expires": now + LIFETIME_SECONDS}))
        return token

    @retried
    def find(self, token: str) -> Session | None:
        query = select(sessions.c.account_id, sessions.c.notice).filter_by(hash=digest(token))
        with self._database.reading() as db:
            row = db.execute(query.where(sessions.c.expires > time.time())).first()
        return Session(*row) if row else None

    @retried
    def set_notice(self, token: str, notice: dict[str, str] | None) -> None:
        with self._database.writing() as db:
            db.execute(update(sessions).filter_by(hash=digest(token)).values(notice=notice))

    @retried
    def close(self, token: str) -> None:
        with self._database.writing() as db:
            db.execute(delete(sessions).filter_by(hash=digest(token)))
