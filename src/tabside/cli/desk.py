"""What the commands that manage a site share."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Column, Table

from tabside.answers.assistant import Assistant
from tabside.cli import options
from tabside.cli.console import out, printable
from tabside.cli.progress import TerminalWatcher
from tabside.cloud.setup import find_endpoint
from tabside.errors import TabsideError
from tabside.owner.desk import Desk
from tabside.owner.jobs import run_job
from tabside.store.sites import Site
from tabside.store.store import Store

Command = Callable[..., None]


def desk_of(store: Store, site: Site) -> Desk:
    return Desk(store, Assistant(store), site, find_endpoint(store))


def _open_desk(
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    database: options.DatabaseUrl = None,
) -> Desk:
    return desk_of(*options.open_site(data, database, site))


def _open_store(
    data: options.Data = options.DEFAULT_DATA, database: options.DatabaseUrl = None
) -> Store:
    return Store(data, database)


def _given(opener: Callable[..., Any]) -> Callable[[Command], Command]:
    """A command takes the opener's options in place of its first argument, and gets its result."""
    added = inspect.signature(opener).parameters

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            command(opener(**{name: arguments.pop(name) for name in added}), **arguments)

        _, *own = inspect.signature(command).parameters.values()
        run.__signature__ = inspect.Signature([*own, *added.values()])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, *added.values())}
        return run

    return decorate


on_site, on_store = _given(_open_desk), _given(_open_store)


def finish(desk: Desk, message: str, notices: Sequence[str]) -> None:
    """Do any indexing that the change has left, and say how it went."""
    watcher = TerminalWatcher()
    with watcher.shown():
        result = run_job(desk.reloaded(), watcher) or {}
    if message:
        out.print(printable(message))
    warn([*notices, *result.get("notices", ())])
    if "error" in result:
        raise TabsideError(f"The change is saved, but is not indexed yet. {result['error']}")


def warn(notices: Iterable[str]) -> None:
    for notice in notices:
        out.print(printable(notice), style="yellow")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    out.print(table if table.rows else "There are none.", soft_wrap=False)


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise TabsideError(f"Cannot read {path}: {error.strerror}") from None
