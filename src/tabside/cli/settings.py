"""`tabside settings`."""

from typing import Annotated, Any

import typer

from tabside.admin.settings import configure
from tabside.cli.common import finish_change, open_context, print_table, warn
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.errors import TabsideError
from tabside.settings import Settings


def settings(
    changes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="An empty value restores the default."),
    ] = None,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Show or change a site's settings. A running server follows at once."""
    context = open_context(data, database, site)
    changed = dict(map(_parse, changes or ()))
    notices = configure(context, changed)
    values = context.reloaded().site.settings.model_dump()
    rows = [(n, _shown(values[n]), Settings.model_fields[n].description) for n in changed or values]
    print_table(("Setting", "Value", "Meaning"), rows)
    if "languages" in changed:
        finish_change(context, "", [])
    warn(notices)


def _shown(value: object) -> object:
    return ", ".join(value) if isinstance(value, tuple) else "" if value is None else value


def _parse(change: str) -> tuple[str, Any]:
    name, equals, value = change.partition("=")
    if not equals:
        raise TabsideError(f"Write a setting as NAME=VALUE, not {change!r}")
    name = name.strip().replace("-", "_")
    return name, Settings.parse_value(name, value)
