"""What the commands that manage a site share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.table import Column, Table

from tabside.admin.jobs import run_job
from tabside.answers.assistant import Assistant
from tabside.answers.cloud.setup import find_endpoint
from tabside.answers.context import SiteContext
from tabside.cli import options
from tabside.cli.console import out, printable
from tabside.cli.progress import TerminalProgress
from tabside.errors import TabsideError
from tabside.store.sites import Site
from tabside.store.store import Store


def site_context(store: Store, site: Site) -> SiteContext:
    return SiteContext(store, Assistant(store), site, find_endpoint(store))


def open_context(data: Path, database: str | None, site: str) -> SiteContext:
    return site_context(*options.open_site(data, database, site))


def finish_change(context: SiteContext, message: str, notices: Sequence[str]) -> None:
    """Runs any indexing job that a change has queued, then prints the message and notices."""
    progress = TerminalProgress()
    with progress.shown():
        result = run_job(context.reloaded(), progress) or {}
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
