"""`tabside models`: list the model profiles, or download and convert some."""

from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tabside.models import catalogue
from tabside.models.library import cache_folder, prepare, prepared


def models(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Profiles or model folders to prepare.", show_default=False),
    ] = None,
) -> None:
    """List the models, or download and convert the named ones."""
    if not names:
        _list_profiles()
        return
    # All are looked up first, so that a misspelt name does not wait behind a download.
    for profile in [p for name in names for p in catalogue.with_verifier(catalogue.find(name))]:
        with Console(stderr=True).status("") as status:
            artifact = prepare(profile, lambda line: status.update(Text(line)))
        typer.echo(f"{profile.name}: {artifact.folder}")
        for file in artifact.files:
            typer.echo(f"  {file.sha256}  {file.name}")


def _list_profiles() -> None:
    table = Table(
        Column("Profile", no_wrap=True),
        *("Job", Column("Size", justify="right"), "Licence", "Languages"),
        *("Ready\nhere", "Run by the\nproject"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        collapse_padding=True,
    )
    for profile in catalogue.profiles():
        table.add_row(
            profile.name,
            profile.job,
            f"{profile.megabytes:,} MB" if profile.files else "built in",
            profile.licence,
            ", ".join(profile.languages) or "many",
            "[green]yes" if prepared(profile) else "no",
            "yes" if profile.tested else "no",
        )
    Console().print(table)
    typer.echo(f"\n`tabside models NAME` prepares one in {cache_folder()}")
