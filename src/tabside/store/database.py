"""What the store needs of a database, whichever kind it is."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_random_exponential

from tabside.errors import TabsideError

_MIGRATIONS = Path(__file__).parent / "migrations"


class StoreError(TabsideError):
    """The database could not be read or written."""


class RetryableError(StoreError):
    """The transaction did not happen, and may well succeed if it is tried again."""


class IndexingInProgressError(TabsideError):
    pass


class Database(ABC):
    searches_vectors = False

    def __init__(self, url: URL, name: str, **options: Any) -> None:
        self.name = name
        self._engine = create_engine(
            url,
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
            max_overflow=-1,
            # A visitor's question must not reach a log through an error.
            hide_parameters=True,
            **options,
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A consistent view, which writers neither block nor change."""
        with self._transaction(self._begin_reading) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Writers take turns, so what one has read still holds when it writes."""
        with self._transaction(self._begin_writing) as connection:
            yield connection

    @abstractmethod
    def sole_indexer(self, site_id: int, name: str) -> AbstractContextManager[None]:
        """Locks a site against other indexers. The lock ends if this process dies."""

    def close(self) -> None:
        self._engine.dispose()

    @abstractmethod
    def _begin_reading(self, connection: Connection) -> None: ...

    @abstractmethod
    def _begin_writing(self, connection: Connection) -> None: ...

    def _is_retryable(self, error: DBAPIError, committing: bool) -> bool:
        return False

    @contextmanager
    def _transaction(self, begin: Callable[[Connection], None]) -> Iterator[Connection]:
        committing = False
        try:
            with self._engine.begin() as connection:
                begin(connection)
                yield connection
                committing = True
        except IntegrityError:
            raise
        except DBAPIError as error:
            kind = RetryableError if self._is_retryable(error, committing) else StoreError
            cause = (error.orig.args if error.orig else ("",))[-1]
            raise kind(f"Cannot use the database {self.name}: {cause}") from None

    def _version(self) -> str | None:
        with self.reading() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            current: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if current and current not in versions():
            raise StoreError(f"{self.name} was written by a newer Tabside; upgrade this one")
        return current

    def _alembic(self, verb: str, connection: Connection) -> None:
        from alembic import command, config  # slow to import, and seldom needed

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        getattr(command, verb)(settings, "head")


def versions() -> list[str]:
    return sorted(file.name.split("_")[0] for file in _MIGRATIONS.glob("versions/*.py"))


retried = retry(
    retry=retry_if_exception_type(RetryableError),
    wait=wait_random_exponential(multiplier=0.01, max=1),
    stop=stop_after_delay(20),
    reraise=True,
)
"""Runs a function again after a conflict or a failover. The function must write at most once."""


class Repository:
    """A part of the store. Each method that opens a transaction is marked `@retried`."""

    def __init__(self, database: Database) -> None:
        self._database = database
