"""Accounts, and the sites that each may manage."""

from fastapi import HTTPException, Response

from tabside.admin.request import AdminRequest, FromOwner
from tabside.admin.router import admin_router
from tabside.errors import TabsideError
from tabside.store.accounts import Account
from tabside.store.sites import Site

router = admin_router("/accounts")


@router.get("")
def page(request: FromOwner) -> Response:
    return _page(request)


def _page(request: AdminRequest, error: TabsideError | None = None) -> Response:
    store = request.state.store
    return request.page("accounts", error, accounts=store.accounts.all(), sites=store.sites.all())


@router.post("")
def add(request: FromOwner) -> Response:
    sites = None if request.text("owner") else _selected_sites(request)
    try:
        account = request.state.store.accounts.add(
            request.text("name"), request.text("password"), sites
        )
    except TabsideError as error:
        return _page(request, error)
    return request.redirect("/admin/accounts", f"Added {account.name}.")


@router.post("/{number}/sites")
def grant(number: int, request: FromOwner) -> Response:
    request.state.store.accounts.grant(
        account := _account(request, number), _selected_sites(request)
    )
    return request.redirect("/admin/accounts", f"Saved the sites of {account.name}.")


@router.post("/{number}/remove")
def remove(number: int, request: FromOwner) -> Response:
    request.state.store.accounts.remove(account := _account(request, number))
    return request.redirect("/admin/accounts", f"Removed {account.name}.")


def _selected_sites(request: AdminRequest) -> list[Site]:
    return [s for s in request.state.store.sites.all() if s.name in request.form.getlist("sites")]


def _account(request: AdminRequest, number: int) -> Account:
    if not (
        account := next((a for a in request.state.store.accounts.all() if a.id == number), None)
    ):
        raise HTTPException(404, "There is no such account.")
    return account
