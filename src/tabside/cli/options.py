"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tabside.settings import NO_WRITER, WRITER_ROLES
from tabside.store.sites import Site
from tabside.store.store import Store

DEFAULT_DATA = Path(".tabside")

Data = Annotated[
    Path,
    typer.Option("--data", metavar="DIR", envvar="TABSIDE_DATA", help="Where the index is kept."),
]
DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        "--database",
        metavar="URL",
        envvar="TABSIDE_DATABASE",
        help="A database to use instead of the one in the data folder.",
    ),
]
SiteName = Annotated[str, typer.Option("--site", metavar="NAME", help="Which site in the store.")]
Embedding = Annotated[
    str | None,
    typer.Option(
        "--embedding",
        metavar="PROFILE",
        help="An embedding profile (see `tabside models`) or a model's folder.",
    ),
]
Port = Annotated[int, typer.Option(metavar="N", envvar="TABSIDE_PORT", help="0 picks a free one.")]
WriterName = Annotated[
    str | None,
    typer.Option(metavar="PROFILE", help="The model offered to visitors with a GPU, or none."),
]


def open_site(data: Path, database: str | None, name: str) -> tuple[Store, Site]:
    store = Store.existing(data, database)
    return store, store.sites.get(name)


def model_settings(writer: str | None, **others: str | None) -> dict[str, str]:
    """The settings that the model flags change. `--writer none` turns off every writer role."""
    off: dict[str, str] = {role: NO_WRITER for role in WRITER_ROLES if writer == NO_WRITER}
    named = {role: name for role, name in {"writer": writer, **others}.items() if name}
    return {**off, **named}
