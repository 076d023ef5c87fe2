"""`tabside serve` and `tabside demo`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tabside.cli import options
from tabside.cli.options import Port, WriterName, model_settings
from tabside.cli.run_server import run_server
from tabside.errors import TabsideError
from tabside.server.monitoring import log_as_json
from tabside.server.root_path import check_root_path
from tabside.store.store import Store

EXAMPLE = Path(__file__).parents[1] / "example"
_EXAMPLE_SETTINGS = {"title": "Wrenwheel Cycles", "contact": "hello@wrenwheel.example"}


def serve(
    source: Annotated[
        str | None, typer.Argument(help="A folder or a URL to index while serving.")
    ] = None,
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    port: Port = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    embedding: options.Embedding = None,
    database: options.DatabaseUrl = None,
    writer: WriterName = None,
    root: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            envvar="TABSIDE_ROOTS",
            help="Let the admin add folders from here.",
            exists=True,
            file_okay=False,
            resolve_path=True,
        ),
    ] = None,
    cdn: Annotated[
        str, typer.Option(metavar="URL", envvar="TABSIDE_CDN", help="A cache in front of /models.")
    ] = "",
    root_path: Annotated[
        str,
        typer.Option(
            metavar="PATH", envvar="TABSIDE_ROOT_PATH", help="Serve under this path, such as /ask."
        ),
    ] = "",
    json_logs: Annotated[
        bool, typer.Option("--json-logs", envvar="TABSIDE_JSON_LOGS", help="Log each request.")
    ] = False,
    tuned: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model from `tabside tune`, or none.")
    ] = None,
) -> None:
    """Serve the widget, the API and the admin for every site in the store."""
    if cdn and not re.fullmatch(r"https?://[\w.:/-]+", cdn):
        raise TabsideError(f"--cdn takes an address such as https://cdn.example.com, not {cdn!r}")
    if json_logs:
        log_as_json()
    changes, cdn = model_settings(writer, tuned=tuned), cdn.rstrip("/")
    run_server(
        data,
        database,
        site,
        host,
        port,
        changes,
        source,
        embedding,
        roots=root or (),
        cdn=cdn,
        root=check_root_path(root_path),
    )


def demo(
    data: options.Data = options.DEFAULT_DATA / "demo",
    port: Port = 8000,
    writer: WriterName = None,
) -> None:
    """Serve the bundled example, a fictional bicycle workshop."""
    store = Store(data)
    store.sites.configure(store.sites.ensure("default"), _EXAMPLE_SETTINGS)
    serve(str(EXAMPLE), data, port=port, embedding="minilm-multi", writer=writer)
