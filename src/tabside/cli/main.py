"""Registers the commands, and prints a `TabsideError` or a usage error as one line."""

import sys
from importlib.metadata import version
from typing import Annotated, NoReturn

import typer

from tabside.cli import (
    accounts,
    ask,
    cards,
    copy,
    doctor,
    evaluate,
    forms,
    gaps,
    history,
    index,
    live,
    mcp,
    models,
    pages,
    serve,
    settings,
    sites,
    studio,
    tools,
    tune,
)
from tabside.cli.console import err, printable
from tabside.errors import TabsideError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (
    index.index,
    serve.serve,
    ask.ask,
    ask.search,
    settings.settings,
    index.forget,
    models.models,
    studio.studio,
    tools.tools,
    tune.tune,
    mcp.mcp,
    serve.demo,
    doctor.doctor,
    copy.copy,
):
    app.command()(command)
_GROUPS = {
    "sites": sites.sites,
    "pages": pages.pages,
    "cards": cards.cards,
    "forms": forms.forms,
    "gaps": gaps.gaps,
    "live": live.live,
    "history": history.history,
    "accounts": accounts.accounts,
}
for name, group in _GROUPS.items():
    app.add_typer(group, name=name)
app.command("eval")(evaluate.evaluate)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("tabside"))
        raise typer.Exit


@app.callback()
def _tabside(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Website assistants whose model runs in the visitor's browser."""


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or " ".join(arguments) in _GROUPS:
        arguments.append("--help")
    try:
        sys.exit(app(arguments, prog_name="tabside", standalone_mode=False))
    except TabsideError as error:
        _fail(str(error), 1)
    except typer.TyperException as error:
        _fail(error.format_message(), 2)


def _fail(message: str, status: int) -> NoReturn:
    err.print(printable(f"Error: {message}"), style="red")
    sys.exit(status)
