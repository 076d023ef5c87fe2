"""`tabside history`."""

import time

import typer

from tabside.admin.settings import restore_entry
from tabside.cli.common import finish_change, open_context, print_table
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName

history = typer.Typer(help="Go back to earlier settings and cards.")


@history.command("list")
def list_entries(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Show the copies that were saved before changes."""
    context = open_context(data, database, site)
    rows = [
        (number, time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.made)), entry.before)
        for number, entry in context.store.history.all(context.site).items()
    ]
    print_table(("Copy", "Saved", "Before"), rows)


@history.command()
def restore(
    copy: int, data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Put a copy's settings and cards back."""
    context = open_context(data, database, site)
    finish_change(context, "Restored.", restore_entry(context, copy))
