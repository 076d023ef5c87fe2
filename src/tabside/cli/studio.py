"""`tabside studio`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tabside.cli import options
from tabside.cli.common import warn
from tabside.cli.console import out, plural, printable
from tabside.cli.options import Port, WriterName, model_settings
from tabside.cli.progress import TerminalProgress
from tabside.cli.run_server import run_server
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.settings import NO_WRITER, Settings
from tabside.store.store import Store
from tabside.studio.export import export_studio
from tabside.studio.page import require_studio


def studio(
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    port: Port = 8000,
    database: options.DatabaseUrl = None,
    writer: WriterName = None,
    cpu_writer: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="The model for a CPU, or none.")
    ] = None,
    tuned: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="The model tuned for Studio, or none.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a static site instead of serving.")
    ] = None,
    reports: Annotated[
        bool, typer.Option("--reports", help="Print users' reports as cases for `tabside eval`.")
    ] = False,
) -> None:
    """Serve Studio, a canvas editor that takes commands."""
    changes = model_settings(writer, cpu_writer=cpu_writer, tuned=tuned)
    if tuned and tuned != NO_WRITER:
        require_studio(catalogue.tuned(tuned))
    if export and reports:
        raise TabsideError("Use either --export or --reports")
    if reports:
        store, stored_site = options.open_site(data, database, site)
        for report in store.reports.all(stored_site):
            typer.echo(json.dumps(report | {"kind": "report"}))
    elif export:
        progress = TerminalProgress()
        with progress.shown():
            export_studio(export, Settings.model_validate(changes), progress.status)
        count = plural(sum(path.is_file() for path in export.rglob("*")), "file")
        out.print(printable(f"Wrote {count} to {export}. Any static host with https can serve it."))
    else:
        if not tuned:
            _check_tuned(Store(data, database).sites.ensure(site).settings.model_for("tuned"))
        run_server(data, database, site, "127.0.0.1", port, changes, page="studio")


def _check_tuned(name: str) -> None:
    """Warns if the site's tuned model is for another app. The setting is left as it is."""
    try:
        if name != NO_WRITER:
            require_studio(catalogue.tuned(name))
    except TabsideError as error:
        warn([str(error), "Studio goes without a tuned model. With another --site it has its own."])
