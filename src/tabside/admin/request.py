"""One request to the admin: who sent it, whether they may, and the page that they get back."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from secrets import compare_digest, token_urlsafe
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData, UploadFile

from tabside.admin.templating import templates
from tabside.answers.activation import activation_statuses
from tabside.answers.context import SiteContext
from tabside.errors import TabsideError
from tabside.network import is_loopback
from tabside.routing.state import AppState, StateDep
from tabside.store.accounts import Account
from tabside.store.secrets import digest
from tabside.store.sessions import LIFETIME_SECONDS

COOKIE = "tabside_admin"
MAX_UPLOAD_BYTES = 100_000_000


@dataclass
class AdminRequest:
    http: Request
    state: AppState
    token: str
    """The session cookie. It is set before sign-in too, to protect that form from CSRF."""
    account: Account | None
    notice: dict[str, str] | None
    form: FormData

    @property
    def csrf(self) -> str:
        return digest(f"csrf {self.token}")

    @property
    def is_owner(self) -> bool:
        return bool(self.account and self.account.owner)

    @property
    def server(self) -> str:
        """Its origin."""
        return str(self.http.base_url).rstrip("/")

    def text(self, name: str) -> str:
        return value if isinstance(value := self.form.get(name), str) else ""

    def files(self, name: str) -> list[tuple[str, bytes]]:
        sent = [file for file in self.form.getlist(name) if isinstance(file, UploadFile)]
        if not (files := [(file.filename, file.file.read()) for file in sent if file.filename]):
            raise TabsideError("Choose a file first")
        return files

    def page(self, template: str, error: object = None, **values: Any) -> Response:
        """Renders a template. With `error`, it shows that message and has status 422."""
        if self.notice:
            self.state.store.sessions.set_notice(self.token, None)
        notice = {"error": str(error)} if error else self.notice or {}
        values = {"admin": self, "notice": notice} | values
        response = templates.TemplateResponse(
            self.http, f"{template}.html", values, 422 if error else 200
        )
        if self.token != self.http.cookies.get(COOKIE):
            self.set_cookie(response, self.token)
        return response

    def redirect(self, url: str, message: str = "", warnings: Sequence[str] = ()) -> Response:
        notice = {"success": message, "warning": " ".join(warnings)}
        self.state.store.sessions.set_notice(self.token, notice)
        return RedirectResponse(url, 303)

    def set_cookie(self, response: Response, token: str) -> None:
        secure = self.http.url.scheme == "https"
        response.set_cookie(
            COOKIE, token, LIFETIME_SECONDS, path="/admin", secure=secure, httponly=True
        )


@dataclass
class SiteAdminRequest(AdminRequest):
    context: SiteContext

    @property
    def home(self) -> str:
        return f"/admin/sites/{self.context.site.name}"

    def page(self, template: str, error: object = None, **values: Any) -> Response:
        statuses = activation_statuses(self.context)
        withdrawn = [s for s in statuses if s.model and s.activation and s.activation.withdrawn]
        shared = {
            "site": self.context.site,
            "home": self.state.root + self.home,
            "statuses": statuses,
        }
        return super().page(template, error, withdrawn=withdrawn, **shared, **values)

    def redirect(self, url: str, message: str = "", warnings: Sequence[str] = ()) -> Response:
        """`url` is relative to the site's admin page."""
        return super().redirect(self.home + url, message, warnings)


def download(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="text/csv")


def _identify(request: Request, state: AppState) -> AdminRequest:
    token = request.cookies.get(COOKIE) or token_urlsafe()
    session = state.store.sessions.find(token)
    account = state.store.accounts.by_id(session.account_id) if session else None
    return AdminRequest(
        request, state, token, account, session.notice if session else None, FormData()
    )


async def _admin_request(request: Request, state: StateDep) -> AsyncIterator[AdminRequest]:
    if request.url.scheme != "https" and not is_loopback(request.url.hostname):
        raise HTTPException(403, "The admin needs https. A proxy must send X-Forwarded-Proto.")
    admin = request.state.admin = await run_in_threadpool(_identify, request, state)
    if admin.account:
        request.state.size_limit = MAX_UPLOAD_BYTES
    async with request.form(max_files=200) as admin.form:
        yield admin


def _check_csrf(admin: AdminRequest) -> None:
    request = admin.http
    # Only navigation is exempt, so that a script on this origin cannot fetch a page and read its
    # CSRF token.
    if request.method == "GET" and request.headers.get("sec-fetch-mode", "navigate") == "navigate":
        return
    sent = request.headers.get("x-csrf") or admin.text("csrf")
    if not compare_digest(sent.encode(), admin.csrf.encode()):
        raise HTTPException(403, "This form is out of date. Go back, reload it and try again.")


def _require_csrf(admin: Annotated[AdminRequest, Depends(_admin_request)]) -> AdminRequest:
    _check_csrf(admin)
    return admin


def _require_account(admin: Annotated[AdminRequest, Depends(_admin_request)]) -> AdminRequest:
    if not admin.account:
        raise HTTPException(401, "You are signed out. Sign in, and then try again.")
    return _require_csrf(admin)


FromAnyone = Annotated[AdminRequest, Depends(_require_csrf)]
FromAccount = Annotated[AdminRequest, Depends(_require_account)]


def _require_owner(admin: FromAccount) -> AdminRequest:
    if not admin.is_owner:
        raise HTTPException(403, "Only an owner can do this.")
    return admin


def _require_site_manager(site: str, admin: FromAccount) -> SiteAdminRequest:
    stored_site = next((each for each in admin.state.store.sites.all() if each.name == site), None)
    # Use 404 for both cases, so that the reply does not reveal which sites exist.
    if not (stored_site and admin.account and admin.account.may_manage(stored_site)):
        raise HTTPException(404, "You have no such site.")
    return SiteAdminRequest(**vars(admin), context=admin.state.context_of(stored_site))


FromOwner = Annotated[AdminRequest, Depends(_require_owner)]
FromSiteManager = Annotated[SiteAdminRequest, Depends(_require_site_manager)]
