"""`tabside accounts`."""

import sys
from typing import Annotated

import typer

from tabside.cli.desk import on_store, print_table
from tabside.store.store import Store

accounts = typer.Typer(help="Manage who may use the admin.")

Sites = Annotated[
    list[str] | None, typer.Option("--site", metavar="NAME", help="A site of theirs.")
]


@accounts.command("list")
@on_store
def list_accounts(store: Store) -> None:
    """Show the accounts and their sites."""
    sites = store.sites.all()
    rows = [
        (
            a.name,
            "all, as an owner" if a.owner else ", ".join(s.name for s in sites if a.may_manage(s)),
        )
        for a in store.accounts.all()
    ]
    print_table(("Account", "Sites"), rows)


@accounts.command()
@on_store
def add(store: Store, name: str, sites: Sites = None) -> None:
    """Add an account. Without --site it is an owner."""
    granted = [store.sites.get(site) for site in dict.fromkeys(sites)] if sites else None
    store.accounts.add(name, _password(), granted)


@accounts.command()
@on_store
def grant(store: Store, name: str, sites: Sites = None) -> None:
    """Give an account these sites, and no others."""
    granted = [store.sites.get(site) for site in dict.fromkeys(sites or ())]
    store.accounts.grant(store.accounts.get(name), granted)


@accounts.command()
@on_store
def password(store: Store, name: str) -> None:
    """Set a password, and sign the account out everywhere."""
    store.accounts.set_password(store.accounts.get(name), _password())


@accounts.command()
@on_store
def remove(store: Store, name: str) -> None:
    """Remove an account."""
    store.accounts.remove(store.accounts.get(name))


def _password() -> str:
    """Never an argument, which other users of the machine could see."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
