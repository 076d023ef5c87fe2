"""`tabside copy`."""

from pathlib import Path
from typing import Annotated

import typer
from sqlalchemy import make_url

from tabside.cli.console import out, plural
from tabside.cli.progress import TerminalProgress
from tabside.errors import TabsideError
from tabside.store.store import DATABASE_FILE, Store
from tabside.store.transfer import copy_store


def copy(
    source: Annotated[str, typer.Argument(help="A data folder or a database's URL.")],
    target: Annotated[str, typer.Argument(help="The same. It must be new or empty.")],
) -> None:
    """Copy a whole installation: to move it, back it up or restore it."""
    file = Path(source, DATABASE_FILE)
    if source.startswith("sqlite:///"):
        file = Path(make_url(source).database or "")
    if (source.startswith("sqlite:") or "://" not in source) and not file.is_file():
        raise TabsideError(f"There is no store at {file}")
    old, new = (Store(Path(each), each if "://" in each else None) for each in (source, target))
    progress = TerminalProgress()
    with progress.shown():
        rows = copy_store(old, new, progress.status)
    for store in (old, new):
        store.database.close()
    out.print(f"Copied {plural(rows, 'row')} to {new.database.name}.")
