"""Keys that all servers share, and the hashes of tokens that were handed out."""

import hashlib
from secrets import compare_digest, token_urlsafe

from sqlalchemy import delete, insert, select

from tabside.store.database import Repository, retried
from tabside.store.schema import secrets


def digest(token: str) -> str:
    """A fast hash is enough for a random token, which unlike a password cannot be guessed."""
    return hashlib.sha256(token.encode()).hexdigest()


class Secrets(Repository):
    @retried
    def get(self, name: str) -> str | None:
        with self._database.reading() as db:
            value: str | None = db.scalar(select(secrets.c.value).filter_by(name=name))
        return value

    @retried
    def put(self, name: str, value: str | None) -> None:
        with self._database.writing() as db:
            db.execute(delete(secrets).filter_by(name=name))
            if value is not None:
                db.execute(insert(secrets).values(name=name, value=value))

    @retried
    def key(self, name: str) -> str:
        """A random key, made on first use."""
        with self._database.writing() as db:
            if not (key := db.scalar(select(secrets.c.value).filter_by(name=name))):
                db.execute(insert(secrets).values(name=name, value=(key := token_urlsafe())))
        return str(key)

    def issue(self, name: str) -> str:
        """A new token, in place of the last of this name. It cannot be read back."""
        self.put(name, digest(token := token_urlsafe()))
        return token

    def accepts(self, name: str, token: str) -> bool:
        return compare_digest(self.get(name) or "", digest(token))
