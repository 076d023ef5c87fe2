"""What every admin route has: its headers, and errors as pages."""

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

_HEADERS = ISOLATED | {"Cache-Control": "no-store", "Referrer-Policy": "same-origin"}


class _AdminRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Awaitable[Response]]:  # type: ignore[override]
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                response = await handler(request)
            except HTTPException as error:
                response = _refusal(request, error.status_code, error.detail)
            except RequestValidationError:
                response = _refusal(request, 404, "There is no such page.")
            except TabsideError as error:
                response = await run_in_threadpool(_back_with, request, str(error))
            response.headers.update(_HEADERS)
            return response

        return handle


def _refusal(request: Request, status: int, message: str) -> Response:
    if status == 401 and request.method == "GET":
        return RedirectResponse(f"/admin/login?{urlencode({'next': request.url.path})}", 303)
    return templates.TemplateResponse(request, "refusal.html", {"message": message}, status)


def _back_with(request: Request, error: str) -> Response:
    """To the page whose button was pressed."""
    admin, back = (
        getattr(request.state, "admin", None),
        urlsplit(request.headers.get("referer", "")),
    )
    if not (
        admin and admin.account and request.method == "POST" and back.path.startswith("/admin")
    ):
        return _refusal(request, 422, error)
    admin.state.store.sessions.set_notice(admin.token, {"error": error})
    return RedirectResponse(back._replace(scheme="", netloc="").geturl(), 303)


def admin_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=f"/admin{prefix}", route_class=_AdminRoute, include_in_schema=False)


def site_router() -> APIRouter:
    return admin_router("/sites/{site}")
