"""The store in MariaDB, on one server or a Galera cluster."""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from secrets import token_hex
from typing import Any

import pymysql
from sqlalchemy import URL, Connection, delete, event, func, insert, select, update
from sqlalchemy.exc import DBAPIError, IntegrityError

from tabside.errors import TabsideError
from tabside.store.database import (
    Database,
    IndexingInProgressError,
    RetryableError,
    StoreError,
    retried,
    versions,
)
from tabside.store.schema import claims, metadata, turns

MIN_VERSION = (11, 8)
LEASE_SECONDS = 10
_RENEW_SECONDS = 1
# A deadlock is also how Galera refuses the later of two nodes' writes.
_ROLLED_BACK = {1205, 1213}
# The node is down, or is not part of a working cluster.
_NODE_GONE = {1047, 1053, 1927, 2003, 2006, 2013}
# Another replica is creating the same table, index or row.
_ALREADY_THERE = {1050, 1061, 1062}

_claim: ContextVar[dict[str, Any] | None] = ContextVar("claim", default=None)


class MariaDb(Database):
    searches_vectors = True

    def __init__(self, url: URL) -> None:
        others = ",".join(url.normalized_query.get("nodes", ())).split(",")
        self._nodes = [
            (url.host or "localhost", url.port or 3306),
            *map(_node, filter(None, others)),
        ]
        self._started = False
        super().__init__(
            url.set(drivername="mariadb+pymysql").difference_update_query(["nodes"]),
            f"{url.database} on {url.host or 'localhost'}",
            pool_size=10,
            pool_pre_ping=True,
            connect_args={"charset": "utf8mb4", "connect_timeout": 3, "read_timeout": 120},
        )
        event.listen(self._engine, "do_connect", self._connect)
        retried(self._migrate)()
        self._started = True

    def _connect(self, _dialect: Any, _record: Any, _args: Any, options: dict[str, Any]) -> Any:
        """The first node that works. With every replica on the same one, writes seldom clash."""
        for host, port in self._nodes:
            try:
                options |= {"host": host, "port": port}
                connection = pymysql.connect(**options)
                with connection.cursor() as cursor:
                    cursor.execute("SELECT VERSION()")
                    _check_version((cursor.fetchone() or [""])[0])
                    # A read waits for what other nodes have acknowledged.
                    cursor.execute("SET wsrep_sync_wait = 1, innodb_snapshot_isolation = OFF")
                    cursor.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                    cursor.execute("SELECT 1 FROM information_schema.TABLES LIMIT 1")
                return connection
            except pymysql.OperationalError as error:
                if error.args[0] not in _NODE_GONE or (host, port) == self._nodes[-1]:
                    raise
        raise AssertionError

    def _migrate(self) -> None:
        if (current := self._version()) == versions()[-1]:
            return
        with self._transaction(self._begin_reading) as connection:
            if current:
                self._alembic("upgrade", connection)
                return
            # Paths and names differ by case, accent and trailing space, as they do in SQLite.
            connection.exec_driver_sql("ALTER DATABASE COLLATE utf8mb4_nopad_bin")
            metadata.create_all(connection)
            connection.execute(insert(turns).prefix_with("IGNORE").values(id=1, number=0))
            try:
                self._alembic("stamp", connection)
            except IntegrityError:
                raise RetryableError(f"Another server is setting up {self.name}") from None

    def _begin_reading(self, connection: Connection) -> None:
        pass

    def _begin_writing(self, connection: Connection) -> None:
        # Every writer updates this row, which serialises writes: they queue on one node, and
        # conflict across two.
        connection.execute(update(turns).values(number=turns.c.number + 1))
        if (lease := _claim.get()) and not connection.scalar(select(claims).filter_by(**lease)):
            raise IndexingInProgressError("Another process has taken over the indexing")

    def _is_retryable(self, error: DBAPIError, committing: bool) -> bool:
        code = error.orig.args[0] if error.orig and error.orig.args else None
        if not self._started:
            return code in _ROLLED_BACK | _ALREADY_THERE
        # If the node failed during the commit, the write may have happened, so it is not retried.
        return code in _ROLLED_BACK or (
            not committing and (code in _NODE_GONE or error.connection_invalidated)
        )

    @contextmanager
    def sole_indexer(self, site_id: int, name: str) -> Iterator[None]:
        """Uses a lease, since Galera has no lock that ends with a process. Writes check it."""
        lease = {"site_id": site_id, "holder": f"{os.getpid()}-{token_hex(8)}"}
        # If the expiry does not move, the holder has died, so wait for its lease to end.
        first = other_expiry = self._take_lease(lease)
        while other_expiry:
            if other_expiry != first:
                raise IndexingInProgressError(f"Another process is indexing the site {name!r}")
            time.sleep(0.2)
            other_expiry = self._take_lease(lease)
        done = threading.Event()
        renewer = threading.Thread(target=self._renew, args=(lease, done), daemon=True)
        renewer.start()
        token = _claim.set(lease)
        try:
            yield
        finally:
            _claim.reset(token)
            done.set()
            renewer.join()
            with suppress(StoreError):
                self._execute(delete(claims).filter_by(**lease))

    @retried
    def _take_lease(self, lease: dict[str, Any]) -> int | None:
        """None if the lease is now ours, or else when the other's ends."""
        held = select(claims.c.expires).filter_by(site_id=lease["site_id"])
        with self.writing() as db:
            if expires := db.scalar(held.where(claims.c.expires > func.unix_timestamp())):
                return int(expires)
            db.execute(delete(claims).filter_by(site_id=lease["site_id"]))
            db.execute(
                insert(claims).values(**lease, expires=func.unix_timestamp() + LEASE_SECONDS)
            )
        return None

    def _renew(self, lease: dict[str, Any], done: threading.Event) -> None:
        renewal = (
            update(claims).filter_by(**lease).values(expires=func.unix_timestamp() + LEASE_SECONDS)
        )
        while not done.wait(_RENEW_SECONDS):
            with suppress(StoreError):
                self._execute(renewal)

    @retried
    def _execute(self, statement: Any) -> None:
        with self.writing() as db:
            db.execute(statement)


def _node(address: str) -> tuple[str, int]:
    if not (parts := re.fullmatch(r"\[?(.+?)\]?(?::(\d+))?", address.strip())):
        raise TabsideError(f"{address!r} is not a node such as db2.internal:3306")
    return parts[1], int(parts[2] or 3306)


def _check_version(version: str) -> None:
    number = tuple(map(int, re.findall(r"\d+", version)[:2]))
    if "MariaDB" not in version or number < MIN_VERSION:
        raise StoreError(f"The database server is {version}. Vectors need MariaDB 11.8 or later")
