"""`tabside sites` and `tabside history`."""

import time
from typing import Annotated

import typer

from tabside.cli.console import out
from tabside.cli.desk import finish, on_site, on_store, print_table
from tabside.owner import changes
from tabside.owner.desk import Desk
from tabside.owner.overview import OUTCOMES, overview
from tabside.store.store import Store

sites = typer.Typer(help="List, add and remove sites.")
history = typer.Typer(help="Go back to earlier settings and cards.")


@sites.command("list")
@on_store
def list_sites(store: Store) -> None:
    """Show the sites and their sources."""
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
@on_store
def add(store: Store, name: str) -> None:
    """Add an empty site. Indexing adds one too."""
    store.sites.ensure(name)


@sites.command()
@on_store
def remove(
    store: Store, name: str, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Delete a site, with its cards, uploads and history."""
    site = store.sites.get(name)
    if yes or typer.confirm(f"Delete {name} for good?"):
        with store.sole_indexer(site):
            store.sites.remove(site)


@sites.command()
@on_site
def webhook(desk: Desk) -> None:
    """Print a new token for the sync webhook. The last one stops working."""
    typer.echo(desk.store.secrets.issue(desk.site.webhook))


@sites.command()
@on_site
def stats(desk: Desk, days: Annotated[int, typer.Option(min=1, max=3660)] = 30) -> None:
    """Show how questions ended, and the thumbs."""
    total = overview(desk, days).total
    labels = OUTCOMES | {"up": "Thumbs up", "down": "Thumbs down"}
    print_table(
        (f"In {days} days", "Count"), [(labels[name], total.counts[name]) for name in labels]
    )
    if total.answer_rate is not None:
        out.print(f"{total.answer_rate:.0%} were answered.")


@history.command("list")
@on_site
def list_copies(desk: Desk) -> None:
    """Show the copies that were saved before changes."""
    rows = [
        (number, time.strftime("%Y-%m-%d %H:%M", time.localtime(copy.made)), copy.before)
        for number, copy in desk.store.copies.all(desk.site).items()
    ]
    print_table(("Copy", "Saved", "Before"), rows)


@history.command()
@on_site
def restore(desk: Desk, copy: int) -> None:
    """Put a copy's settings and cards back."""
    finish(desk, "Restored.", changes.restore(desk, copy))
