"""`tabside settings`."""

from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table

from tabside.cli import options
from tabside.cli.console import out
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.settings import NO_WRITER, Settings
from tabside.store.sites import Site
from tabside.store.store import Store


def settings(
    changes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="An empty value restores the default."),
    ] = None,
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    database: options.DatabaseUrl = None,
) -> None:
    """Show or change a site's settings. A running server follows at once."""
    store, found = options.open_site(data, database, site)
    changed = dict(map(_parse, changes or ()))
    values = configure(store, found, changed).settings.model_dump()
    table = Table("Setting", "Value", "Meaning", box=box.SIMPLE_HEAD, show_edge=False)
    for name in changed or values:
        value = values[name]
        shown = ", ".join(value) if isinstance(value, tuple) else "" if value is None else value
        table.add_row(name, str(shown), Settings.model_fields[name].description)
    out.print(table, soft_wrap=False)


def configure(store: Store, site: Site, changes: dict[str, Any]) -> Site:
    """Save settings. A model's folder is saved by its full path."""
    writers = {
        role: catalogue.writer(changes[role]).name
        for role in ("writer", "cpu_writer")
        if changes.get(role, NO_WRITER) != NO_WRITER
    }
    return store.sites.configure(site, changes | writers) if changes else site


def _parse(change: str) -> tuple[str, Any]:
    name, equals, value = change.partition("=")
    if not equals:
        raise TabsideError(f"Write a setting as NAME=VALUE, not {change!r}")
    name = name.strip().replace("-", "_")
    if not value.strip() and name in Settings.model_fields:
        return name, Settings.model_fields[name].default
    return name, value.replace(",", " ").split() if name == "origins" else value
