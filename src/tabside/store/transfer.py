"""Copies a whole installation from one database to another."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, Table, delete, func, insert, select

from tabside.errors import TabsideError
from tabside.store import schema
from tabside.store.indexes import check_dimensions
from tabside.store.store import Store

_BATCH_ROWS = 500


def copy_store(source: Store, target: Store, report: Callable[[str], None]) -> int:
    """Copies one consistent snapshot in one transaction. Returns the number of rows."""
    total = 0
    with source.database.reading() as old, target.database.writing() as new:
        if _is_empty(old):
            raise TabsideError(f"{source.database.name} has no site, so there is nothing to copy")
        if not _is_empty(new):
            raise TabsideError(f"{target.database.name} is not empty, and nothing was copied")
        new.execute(delete(schema.secrets))
        widths = {}
        for index in old.execute(select(schema.indexes)).all():
            check_dimensions(target.database, index.profile, index.dimensions)
            widths[index.id] = 4 * index.dimensions
        for table in (
            each for each in schema.metadata.sorted_tables if each not in schema.TRANSIENT
        ):
            rows = old.execute(select(table).execution_options(stream_results=True)).mappings()
            for batch in rows.partitions(1 if table is schema.uploads else _BATCH_ROWS):
                new.execute(insert(table), [_portable(table, dict(row), widths) for row in batch])
                total += len(batch)
                report(f"Copying {table.name}: {total:,} rows in all")
        _retire_card_ids(new)
    return total


def _is_empty(db: Connection) -> bool:
    tables = schema.sites, schema.accounts
    return not any(db.scalar(select(func.count()).select_from(table)) for table in tables)


def _portable(table: Table, row: dict[str, Any], widths: dict[int, int]) -> dict[str, Any]:
    if table is schema.vectors:
        row["vector"] = row["vector"][: widths[row["index_id"]]]
    return row


def _retire_card_ids(db: Connection) -> None:
    """History names deleted cards by id, so a new card must not be given one of those."""
    named = [
        (int(id), row.site_id)
        for row in db.execute(select(schema.copies))
        for id in row.copy["cards"]
    ]
    last, site_id = max(named, default=(0, 0))
    if last > (db.scalar(select(func.max(schema.cards.c.id))) or 0):
        db.execute(insert(schema.cards).values(id=last, site_id=site_id, card={}))
        db.execute(delete(schema.cards).filter_by(id=last))
