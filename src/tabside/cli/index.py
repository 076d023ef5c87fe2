"""`tabside index` and `tabside forget`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tabside.admin.content import remove_source
from tabside.admin.sources import plan_source
from tabside.answers.activation import withdraw_outdated
from tabside.cli import options
from tabside.cli.common import finish_change, site_context, warn
from tabside.cli.console import out
from tabside.cli.progress import TerminalProgress, print_report
from tabside.content.sources.read import locate
from tabside.errors import TabsideError
from tabside.index.build import Indexer
from tabside.models import catalogue
from tabside.store.store import Store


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
    verbose: Annotated[bool, typer.Option("--verbose", help="List every skipped page.")] = False,
) -> None:
    """Index a folder or a website. Run it again to sync."""
    if embedding:
        catalogue.embedder(embedding)
    given = {
        "include": include and tuple(filter(None, include)),
        "exclude": exclude and tuple(filter(None, exclude)),
        "selector": selector,
        "max_pages": max_pages,
        "delay": delay,
        "wordpress": wordpress,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    if source is None:
        if changes or base_url:
            raise TabsideError("Name the source that these options are for")
        store, stored_site = options.open_site(data, database, site)
        sources = store.sites.sources(stored_site)
        if not sources:
            raise TabsideError("Name a folder or a URL: tabside index SOURCE")
    else:
        location = locate(source)
        store = Store(data, database)
        stored_site = store.sites.ensure(site)
        sources = [plan_source(store, stored_site, location, changes, base_url)]

    progress = TerminalProgress()
    with progress.shown():
        report = Indexer(store, stored_site, embedding, progress).run(sources)
    print_report(report, verbose)
    warn(withdraw_outdated(site_context(store, stored_site)))
    read_now = {source.location for source in sources}
    for other in store.sites.sources(stored_site):
        if other.is_synced and other.location not in read_now:
            out.print(f"The site also holds {other.location}; `tabside forget` removes a source.")


def forget(
    source: Annotated[str, typer.Argument(help="A folder or URL that was indexed.")],
    data: options.Data = options.DEFAULT_DATA,
    site: options.SiteName = "default",
    database: options.DatabaseUrl = None,
) -> None:
    """Remove a source and its pages from the index."""
    store, stored_site = options.open_site(data, database, site)
    known = {known.location: known for known in store.sites.sources(stored_site) if known.is_synced}
    # The folder may have been deleted, so do not require it to exist.
    location = locate(source) if "://" in source else str(Path(source).expanduser().resolve())
    if location not in known:
        raise TabsideError(
            f"{source} is not among the site's sources: {', '.join(known) or 'none'}"
        )
    context = site_context(store, stored_site)
    finish_change(
        context, f"Removed {location} and its pages.", remove_source(context, known[location])
    )
