"""Opens the database and brings its schema up to date."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError

from tabside.errors import TabsideError

_MIGRATIONS = Path(__file__).parent / "migrations"


class StoreError(TabsideError):
    """The database could not be read or written."""


class Database:
    def __init__(self, url: str | URL) -> None:
        try:
            self.url = make_url(url)
        except ArgumentError:
            raise TabsideError("--database takes a URL such as sqlite:///tabside.db") from None
        if self.url.drivername != "sqlite" or not self.url.database:
            raise TabsideError("--database must name a SQLite file, as in sqlite:///tabside.db")
        self._engine = create_engine(
            self.url,
            connect_args={"timeout": 30, "isolation_level": None},
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            max_overflow=-1,
        )
        event.listen(self._engine, "connect", _configure_sqlite)
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent view, which writers neither block nor change."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        # Taking the write lock first makes a second writer wait instead of fail.
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise StoreError(f"Cannot use the database {self.url.database}: {error.orig}") from None

    def _migrate(self) -> None:
        known = sorted(file.name.split("_")[0] for file in _MIGRATIONS.glob("versions/*.py"))
        with self.reading() as connection:
            versioned = inspect(connection).has_table("alembic_version")
            query = text("SELECT version_num FROM alembic_version")
            current = connection.scalar(query) if versioned else None
        if current == known[-1]:
            return
        if current and current not in known:
            raise StoreError(
                f"{self.url.database} was written by a newer Tabside; upgrade this one"
            )

        from alembic import command, config  # slow to import, and seldom needed

        with self.writing() as connection:
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(settings, "head")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
