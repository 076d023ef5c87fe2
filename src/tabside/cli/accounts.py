"""`tabside accounts`."""

import sys
from typing import Annotated

import typer

from tabside.cli.common import print_table
from tabside.cli.options import DEFAULT_DATA, Data, DatabaseUrl
from tabside.store.store import Store

accounts = typer.Typer(help="Manage who may use the admin.")

SitesOption = Annotated[
    list[str] | None, typer.Option("--site", metavar="NAME", help="A site of theirs.")
]


@accounts.command("list")
def list_accounts(data: Data = DEFAULT_DATA, database: DatabaseUrl = None) -> None:
    """Show the accounts and their sites."""
    store = Store(data, database)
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
def add(
    name: str, sites: SitesOption = None, data: Data = DEFAULT_DATA, database: DatabaseUrl = None
) -> None:
    """Add an account. Without --site it is an owner."""
    store = Store(data, database)
    granted = [store.sites.get(site) for site in dict.fromkeys(sites)] if sites else None
    store.accounts.add(name, _password(), granted)


@accounts.command()
def grant(
    name: str, sites: SitesOption = None, data: Data = DEFAULT_DATA, database: DatabaseUrl = None
) -> None:
    """Give an account these sites, and no others."""
    store = Store(data, database)
    granted = [store.sites.get(site) for site in dict.fromkeys(sites or ())]
    store.accounts.grant(store.accounts.get(name), granted)


@accounts.command()
def password(name: str, data: Data = DEFAULT_DATA, database: DatabaseUrl = None) -> None:
    """Set a password, and sign the account out everywhere."""
    store = Store(data, database)
    store.accounts.set_password(store.accounts.get(name), _password())


@accounts.command()
def remove(name: str, data: Data = DEFAULT_DATA, database: DatabaseUrl = None) -> None:
    """Remove an account."""
    store = Store(data, database)
    store.accounts.remove(store.accounts.get(name))


def _password() -> str:
    """Read from stdin or a prompt, since other users of the machine can see arguments."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
