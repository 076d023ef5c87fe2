"""`tabside settings`."""

from typing import Annotated, Any

import typer

from tabside.cli.desk import finish, on_site, print_table, warn
from tabside.errors import TabsideError
from tabside.owner.changes import configure
from tabside.owner.desk import Desk
from tabside.settings import Settings


@on_site
def settings(
    desk: Desk,
    changes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE]...", help="An empty value restores the default."),
    ] = None,
) -> None:
    """Show or change a site's settings. A running server follows at once."""
    changed = dict(map(_parse, changes or ()))
    notices = configure(desk, changed)
    values = desk.reloaded().site.settings.model_dump()
    rows = [(n, _shown(values[n]), Settings.model_fields[n].description) for n in changed or values]
    print_table(("Setting", "Value", "Meaning"), rows)
    if "languages" in changed:
        finish(desk, "", [])
    warn(notices)


def _shown(value: object) -> object:
    return ", ".join(value) if isinstance(value, tuple) else "" if value is None else value


def _parse(change: str) -> tuple[str, Any]:
    name, equals, value = change.partition("=")
    if not equals:
        raise TabsideError(f"Write a setting as NAME=VALUE, not {change!r}")
    name = name.strip().replace("-", "_")
    return name, Settings.typed(name, value)
