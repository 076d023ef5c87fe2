"""Accounts, and the sites that each may manage."""

from fastapi import HTTPException, Response

from tabside.errors import TabsideError
from tabside.server.admin.routes import admin_router
from tabside.server.admin.visit import Owner, Visit
from tabside.store.accounts import Account
from tabside.store.sites import Site

router = admin_router("/accounts")


@router.get("")
def page(visit: Owner) -> Response:
    return _page(visit)


def _page(visit: Visit, error: TabsideError | None = None) -> Response:
    store = visit.state.store
    return visit.page("accounts", error, accounts=store.accounts.all(), sites=store.sites.all())


@router.post("")
def add(visit: Owner) -> Response:
    sites = None if visit.text("owner") else _ticked(visit)
    try:
        account = visit.state.store.accounts.add(visit.text("name"), visit.text("password"), sites)
    except TabsideError as error:
        return _page(visit, error)
    return visit.done("/admin/accounts", f"Added {account.name}.")


@router.post("/{number}/sites")
def grant(number: int, visit: Owner) -> Response:
    visit.state.store.accounts.grant(account := _account(visit, number), _ticked(visit))
    return visit.done("/admin/accounts", f"Saved the sites of {account.name}.")


@router.post("/{number}/remove")
def remove(number: int, visit: Owner) -> Response:
    visit.state.store.accounts.remove(account := _account(visit, number))
    return visit.done("/admin/accounts", f"Removed {account.name}.")


def _ticked(visit: Visit) -> list[Site]:
    return [s for s in visit.state.store.sites.all() if s.name in visit.form.getlist("sites")]


def _account(visit: Visit, number: int) -> Account:
    if not (account := next((a for a in visit.state.store.accounts.all() if a.id == number), None)):
        raise HTTPException(404, "There is no such account.")
    return account
