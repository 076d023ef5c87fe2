"""Who may use the admin, and for which sites."""

import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import ColumnElement, delete, insert, select, true, update

from tabside.errors import TabsideError
from tabside.store.database import Repository, retried
from tabside.store.schema import accounts, grants, sessions
from tabside.store.sites import Site

MIN_PASSWORD_LENGTH = 10
_hasher = PasswordHasher()


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str
    owner: bool
    site_ids: frozenset[int]

    def may_manage(self, site: Site) -> bool:
        return self.owner or site.id in self.site_ids


def normalise_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


class Accounts(Repository):
    def all(self) -> list[Account]:
        return self._read(true())

    def by_id(self, number: int) -> Account | None:
        return next(iter(self._read(accounts.c.id == number)), None)

    def get(self, name: str) -> Account:
        if not (found := self._read(accounts.c.name == normalise_name(name))):
            raise TabsideError(f"There is no account {name!r}")
        return found[0]

    @retried
    def add(
        self, name: str, password: str, sites: Collection[Site] | None, first: bool = False
    ) -> Account:
        """Without `sites` it is an owner. With `first`, there must be no other yet."""
        name = normalise_name(name)
        if not (0 < len(name) <= 120 and name.isprintable()):
            raise TabsideError("A name needs from 1 to 120 characters")
        values = {"name": name, "password": _hashed(password), "owner": sites is None}
        with self._database.writing() as db:
            if db.scalar(select(accounts.c.id).filter_by(name=name)):
                raise TabsideError(f"There is already an account {name!r}")
            if first and db.scalar(select(accounts.c.id)):
                raise TabsideError("The admin has been set up already")
            number = db.scalar(insert(accounts).values(values).returning(accounts.c.id))
            for site in sites or ():
                db.execute(insert(grants).values(account_id=number, site_id=site.id))
        return self.get(name)

    @retried
    def grant(self, account: Account, sites: Collection[Site]) -> None:
        """Replaces the account's sites with these."""
        with self._database.writing() as db:
            db.execute(delete(grants).filter_by(account_id=account.id))
            for site in sites:
                db.execute(insert(grants).values(account_id=account.id, site_id=site.id))

    @retried
    def set_password(self, account: Account, password: str) -> None:
        """This signs the account out everywhere."""
        hashed = _hashed(password)
        with self._database.writing() as db:
            db.execute(update(accounts).filter_by(id=account.id).values(password=hashed))
            db.execute(delete(sessions).filter_by(account_id=account.id))

    @retried
    def remove(self, account: Account) -> None:
        others = select(accounts.c.id).where(accounts.c.owner, accounts.c.id != account.id)
        with self._database.writing() as db:
            if account.owner and not db.scalar(others):
                raise TabsideError(f"{account.name} is the only owner. Add another first")
            db.execute(delete(accounts).filter_by(id=account.id))

    @retried
    def verify(self, name: str, password: str) -> Account | None:
        with self._database.reading() as db:
            row = db.execute(select(accounts).filter_by(name=normalise_name(name))).first()
        with suppress(VerificationError):
            # Verify a hash even for an unknown name, so that timing does not reveal which exist.
            _hasher.verify(
                row.password if row else _dummy_hash(), unicodedata.normalize("NFKC", password)
            )
            return self.by_id(row.id) if row else None
        return None

    @retried
    def _read(self, where: ColumnElement[bool]) -> list[Account]:
        with self._database.reading() as db:
            rows = db.execute(select(accounts).where(where).order_by("name")).all()
            granted = db.execute(select(grants)).all()
        return [
            Account(r.id, r.name, r.owner, frozenset(s for a, s in granted if a == r.id))
            for r in rows
        ]


def _hashed(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise TabsideError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters")
    return _hasher.hash(unicodedata.normalize("NFKC", password))


@cache
def _dummy_hash() -> str:
    return _hasher.hash("")
