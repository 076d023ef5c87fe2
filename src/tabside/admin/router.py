"""The admin's route class, which adds security headers and shows errors as pages."""

from collections.abc import Awaitable, Callable
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from tabside.admin.templating import templates
from tabside.errors import TabsideError
from tabside.routing.headers import ISOLATED
from tabside.routing.state import ROOT_KEY

_HEADERS = ISOLATED | {"Cache-Control": "no-store", "Referrer-Policy": "same-origin"}


class _AdminRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Awaitable[Response]]:  # type: ignore[override]
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                response = await handler(request)
            except HTTPException as error:
                response = _error_page(request, error.status_code, error.detail)
            except RequestValidationError:
                response = _error_page(request, 404, "There is no such page.")
            except TabsideError as error:
                response = await run_in_threadpool(_redirect_back, request, str(error))
            response.headers.update(_HEADERS)
            return response

        return handle


def _error_page(request: Request, status: int, message: str) -> Response:
    if status == 401 and request.method == "GET":
        return RedirectResponse(f"/admin/login?{urlencode({'next': request.url.path})}", 303)
    return templates.TemplateResponse(request, "refusal.html", {"message": message}, status)


def _redirect_back(request: Request, error: str) -> Response:
    """Returns to the page that submitted the form, and shows the error there."""
    admin, back = (
        getattr(request.state, "admin", None),
        urlsplit(request.headers.get("referer", "")),
    )
    path = back.path.removeprefix(request.scope.get(ROOT_KEY, ""))
    if not (admin and admin.account and request.method == "POST" and path.startswith("/admin")):
        return _error_page(request, 422, error)
    admin.state.store.sessions.set_notice(admin.token, {"error": error})
    return RedirectResponse(back._replace(scheme="", netloc="", path=path).geturl(), 303)


def admin_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=f"/admin{prefix}", route_class=_AdminRoute, include_in_schema=False)


def site_router() -> APIRouter:
    return admin_router("/sites/{site}")
