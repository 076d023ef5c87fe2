"""`tabside sites`."""

from typing import Annotated

import typer

from tabside.admin.overview import OUTCOMES, overview
from tabside.cli.common import open_context, print_table
from tabside.cli.console import out
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl, SiteName
from tabside.store.store import Store

sites = typer.Typer(help="List, add and remove sites.")


@sites.command("list")
def list_sites(data: Data = DEFAULT_DATA, database: DatabaseUrl = None) -> None:
    """Show the sites and their sources."""
    store = Store(data, database)
    rows = [
        (
            site.name,
            store.pages.languages(site).total(),
            "\n".join(source.location for source in store.sites.sources(site) if source.is_synced),
        )
        for site in store.sites.all()
    ]
    print_table(("Site", "Pages", "Sources"), rows)


@sites.command()
def add(name: str, data: Data = DEFAULT_DATA, database: DatabaseUrl = None) -> None:
    """Add an empty site. Indexing adds one too."""
    store = Store(data, database)
    store.sites.ensure(name)


@sites.command()
def remove(
    name: str,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    data: Data = DEFAULT_DATA,
    database: DatabaseUrl = None,
) -> None:
    """Delete a site, with its cards, uploads and history."""
    store = Store(data, database)
    site = store.sites.get(name)
    if yes or typer.confirm(f"Delete {name} for good?"):
        with store.sole_indexer(site):
            store.sites.remove(site)


@sites.command()
def webhook(
    data: Data = DEFAULT_DATA, site: SiteName = "default", database: DatabaseUrl = None
) -> None:
    """Print a new token for the sync webhook. The last one stops working."""
    context = open_context(data, database, site)
    typer.echo(context.store.secrets.issue(context.site.webhook))


@sites.command()
def stats(
    days: Annotated[int, typer.Option(min=1, max=3660)] = 30,
    data: Data = DEFAULT_DATA,
    site: SiteName = "default",
    database: DatabaseUrl = None,
) -> None:
    """Show how questions ended, and the thumbs."""
    context = open_context(data, database, site)
    total = overview(context, days).total
    labels = OUTCOMES | {"up": "Thumbs up", "down": "Thumbs down"}
    print_table(
        (f"In {days} days", "Count"), [(labels[name], total.counts[name]) for name in labels]
    )
    if total.answer_rate is not None:
        out.print(f"{total.answer_rate:.0%} were answered.")
