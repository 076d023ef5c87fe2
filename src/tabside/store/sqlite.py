"""The store in one file."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event

from tabside.store.database import Database, IndexingInProgressError, StoreError, versions


class Sqlite(Database):
    def __init__(self, url: URL) -> None:
        _make_private(Path(url.database or ""))
        super().__init__(
            url, str(url.database), connect_args={"timeout": 30, "isolation_level": None}
        )
        event.listen(self._engine, "connect", _configure)
        if self._version() != versions()[-1]:
            with self.writing() as connection:
                self._alembic("upgrade", connection)

    @contextmanager
    def sole_indexer(self, site_id: int, name: str) -> Iterator[None]:
        try:
            held = FileLock(f"{self.name}.{site_id}.lock").acquire(blocking=False)
        except Timeout:
            raise IndexingInProgressError(
                f"Another process is indexing the site {name!r}"
            ) from None
        except OSError as error:
            raise StoreError(f"Cannot write beside {self.name}: {error.strerror}") from None
        with held:
            yield

    def _begin_reading(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def _begin_writing(self, connection: Connection) -> None:
        # Taking the write lock first makes a second writer wait instead of fail.
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _make_private(path: Path) -> None:
    """Keeps the file from other users, since it holds secrets. SQLite reports any real error."""
    with suppress(OSError):
        if not path.exists():
            path.touch(0o600)
        for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
            # Tighten a world-readable file. Leave group access, which the owner must have set.
            if file.stat().st_mode & stat.S_IROTH:
                file.chmod(0o600)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
