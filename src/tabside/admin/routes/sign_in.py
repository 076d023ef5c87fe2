"""Setting up, signing in and out, and changing a password."""

import math
import threading

from fastapi import HTTPException, Response
from fastapi.responses import RedirectResponse

from tabside.admin.request import COOKIE, AdminRequest, FromAccount, FromAnyone
from tabside.admin.router import admin_router
from tabside.errors import TabsideError
from tabside.routing.access import rate_limit_key
from tabside.store.accounts import Account, normalise_name
from tabside.store.limits import Rate
from tabside.store.secrets import digest

router = admin_router()

SETUP_SECRET = "setup"
# Attempts for each address and name together, each address, and each name. An attacker reaches the
# first two limits long before the third locks the real owner out.
_LOGIN_LIMITS = {"pair": Rate(5, 900), "caller": Rate(20, 900), "name": Rate(100, 3600)}
# Each check of a password takes 64 MB.
_password_checks = threading.Semaphore(2)


@router.get("/setup")
def setup_page(request: FromAnyone, token: str = "") -> Response:
    _check_setup_token(request, token)
    return request.page("setup")


@router.post("/setup")
def set_up(request: FromAnyone, token: str = "") -> Response:
    store = request.state.store
    _check_setup_token(request, token)
    try:
        account = store.accounts.add(
            request.text("name"), request.text("password"), None, first=True
        )
    except TabsideError as error:
        return request.page("setup", error)
    store.secrets.put(SETUP_SECRET, None)
    return _start_session(request, account, "/admin")


def _check_setup_token(request: AdminRequest, token: str) -> None:
    store = request.state.store
    if store.accounts.all() or not store.secrets.accepts(SETUP_SECRET, token):
        raise HTTPException(403, "This set-up link has been used, or a newer one has been printed.")


@router.get("/login")
def login_page(request: FromAnyone) -> Response:
    return request.page("login", ready=bool(request.state.store.accounts.all()))


@router.post("/login")
def log_in(request: FromAnyone, next: str = "") -> Response:
    if not (account := _verify(request, request.text("name"), request.text("password"))):
        return request.page("login", "The name or the password is wrong.", ready=True)
    return _start_session(request, account, next if next.startswith("/admin/") else "/admin")


def _verify(request: AdminRequest, name: str, password: str) -> Account | None:
    """Loopback is rate-limited too, since every client of a misconfigured proxy has it."""
    limiter, who = (
        request.state.store.limits,
        {"caller": rate_limit_key(request.http), "name": digest(normalise_name(name))},
    )
    who["pair"] = " ".join(who.values())
    if any(limiter.hit(rate, "login", who[kind]) for kind, rate in _LOGIN_LIMITS.items()):
        # Several limits may be reached at once, and the longest decides.
        wait = max(limiter.wait(rate, "login", who[kind]) for kind, rate in _LOGIN_LIMITS.items())
        minutes = f"{math.ceil(wait / 60)} minutes" if wait > 60 else "a minute"
        raise HTTPException(429, f"There were too many attempts. Try again in {minutes}.")
    with _password_checks:
        account = request.state.store.accounts.verify(name, password)
    if account:
        limiter.clear(_LOGIN_LIMITS["pair"], "login", who["pair"])
    return account


def _start_session(request: AdminRequest, account: Account, url: str) -> Response:
    """Issues a new cookie, to prevent session fixation."""
    request.state.store.sessions.close(request.token)
    request.token = request.state.store.sessions.open(account)
    request.set_cookie(response := RedirectResponse(url, 303), request.token)
    return response


@router.post("/logout")
def log_out(request: FromAccount) -> Response:
    request.state.store.sessions.close(request.token)
    response = RedirectResponse("/admin/login", 303)
    response.delete_cookie(COOKIE, "/admin")
    return response


@router.get("/password")
def password_page(request: FromAccount) -> Response:
    return request.page("password")


@router.post("/password")
def change_password(request: FromAccount) -> Response:
    assert request.account
    if not _verify(request, request.account.name, request.text("current")):
        return request.page("password", "The current password is wrong.")
    request.state.store.accounts.set_password(request.account, request.text("password"))
    response = _start_session(request, request.account, "/admin")
    # This call only saves the notice. The response above has the new cookie.
    request.redirect("/admin", "The password is changed, and other browsers are signed out.")
    return response
