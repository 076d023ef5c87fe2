"""Setting up, signing in and out, and changing a password."""

import threading

from fastapi import HTTPException, Response
from fastapi.responses import RedirectResponse

from tabside.errors import TabsideError
from tabside.server.access import caller
from tabside.server.admin.routes import admin_router
from tabside.server.admin.visit import COOKIE, Anyone, Member, Visit
from tabside.store.accounts import Account, plain_name
from tabside.store.limits import Rate
from tabside.store.secrets import digest

router = admin_router()

SETUP = "setup"
# A stranger is stopped by the first two well before the last could lock the real owner out.
_TRIES = {"pair": Rate(5, 900), "caller": Rate(20, 900), "name": Rate(100, 3600)}
# Each check of a password takes 64 MB.
_checking = threading.Semaphore(2)


@router.get("/setup")
def setup_page(visit: Anyone, token: str = "") -> Response:
    _check_link(visit, token)
    return visit.page("setup")


@router.post("/setup")
def set_up(visit: Anyone, token: str = "") -> Response:
    store = visit.state.store
    _check_link(visit, token)
    try:
        account = store.accounts.add(visit.text("name"), visit.text("password"), None, first=True)
    except TabsideError as error:
        return visit.page("setup", error)
    store.secrets.put(SETUP, None)
    return _enter(visit, account, "/admin")


def _check_link(visit: Visit, token: str) -> None:
    store = visit.state.store
    if store.accounts.all() or not store.secrets.accepts(SETUP, token):
        raise HTTPException(403, "This set-up link has been used, or a newer one has been printed.")


@router.get("/login")
def login_page(visit: Anyone) -> Response:
    return visit.page("login", ready=bool(visit.state.store.accounts.all()))


@router.post("/login")
def log_in(visit: Anyone, next: str = "") -> Response:
    if not (account := _verify(visit, visit.text("name"), visit.text("password"))):
        return visit.page("login", "The name or the password is wrong.", ready=True)
    return _enter(visit, account, next if next.startswith("/admin/") else "/admin")


def _verify(visit: Visit, name: str, password: str) -> Account | None:
    """Loopback is throttled too, since a careless proxy makes everyone look like it."""
    limiter, who = (
        visit.state.store.limits,
        {"caller": caller(visit.request), "name": digest(plain_name(name))},
    )
    who["pair"] = " ".join(who.values())
    if any(limiter.hit(rate, "login", who[kind]) for kind, rate in _TRIES.items()):
        raise HTTPException(429, "There were too many attempts. Try again in 15 minutes.")
    with _checking:
        account = visit.state.store.accounts.verify(name, password)
    if account:
        limiter.clear(_TRIES["pair"], "login", who["pair"])
    return account


def _enter(visit: Visit, account: Account, url: str) -> Response:
    """A new cookie, so that one planted beforehand is worth nothing."""
    visit.state.store.sessions.close(visit.token)
    visit.token = visit.state.store.sessions.open(account)
    visit.set_cookie(response := RedirectResponse(url, 303), visit.token)
    return response


@router.post("/logout")
def log_out(visit: Member) -> Response:
    visit.state.store.sessions.close(visit.token)
    response = RedirectResponse("/admin/login", 303)
    response.delete_cookie(COOKIE, "/admin")
    return response


@router.get("/password")
def password_page(visit: Member) -> Response:
    return visit.page("password")


@router.post("/password")
def change_password(visit: Member) -> Response:
    assert visit.account
    if not _verify(visit, visit.account.name, visit.text("current")):
        return visit.page("password", "The current password is wrong.")
    visit.state.store.accounts.set_password(visit.account, visit.text("password"))
    response = _enter(visit, visit.account, "/admin")
    visit.done("/admin", "The password is changed, and other browsers are signed out.")
    return response
