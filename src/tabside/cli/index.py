"""`tabside index` and `tabside forget`."""

from typing import Annotated, Any

import typer

from tabside.cli import options
from tabside.cli.common import warn
from tabside.cli.console import out, printable
from tabside.cli.progress import TerminalProgress, print_report
from tabside.site import Site


def _source_option(help: str, metavar: str, **limits: Any) -> Any:
    panel = "How to read the source (remembered for the next sync)"
    return typer.Option(help=help, metavar=metavar, rich_help_panel=panel, **limits)


def index(
    source: Annotated[
        str | None, typer.Argument(help="A folder or a URL. Without it, sync every source.")
    ] = None,
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    embedding: options.Embedding = None,
    database: options.DatabaseUrl = None,
    include: Annotated[
        list[str] | None, _source_option("Read only matching paths.", "GLOB")
    ] = None,
    exclude: Annotated[
        list[str] | None, _source_option("Leave out matching paths.", "GLOB")
    ] = None,
    selector: Annotated[
        str | None, _source_option("The element with an HTML page's content.", "CSS")
    ] = None,
    max_pages: Annotated[
        int | None, _source_option("Stop after this many pages.", "N", min=1)
    ] = None,
    delay: Annotated[
        float | None, _source_option("Pause between requests.", "SECONDS", min=0)
    ] = None,
    base_url: Annotated[str | None, _source_option("Where a folder is published.", "URL")] = None,
    wordpress: Annotated[
        bool | None, typer.Option(help="Read a WordPress site through its REST API.")
    ] = None,
    render: Annotated[
        bool | None, typer.Option(help="Run each page's scripts in Chromium before reading it.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="List every skipped page.")] = False,
) -> None:
    """Index a folder or a website. Run it again to sync."""
    opened, progress = Site(data, site, database=database), TerminalProgress()
    with progress.shown():
        report = opened.index(
            source,
            embedding=embedding,
            include=include,
            exclude=exclude,
            selector=selector,
            max_pages=max_pages,
            delay=delay,
            base_url=base_url,
            wordpress=wordpress,
            render=render,
            progress=progress,
        )
    print_report(report, verbose)
    for other in opened.sources if source else ():
        if other not in report.sources:
            out.print(f"The site also holds {other}; `tabside forget` removes a source.")


def forget(
    source: Annotated[str, typer.Argument(help="A folder or URL that was indexed.")],
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    database: options.DatabaseUrl = None,
) -> None:
    """Remove a source and its pages from the index."""
    notices = Site(data, site, database=database).forget(source)
    out.print(printable(f"Removed {source} and its pages."))
    warn(notices)
