"""Puts the routes together, and turns errors into replies that name their cause."""

from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.routing import Route

from tabside.admin import doctor
from tabside.admin.routes import ROUTERS as ADMIN_ROUTERS
from tabside.answers.messages import describe_problem
from tabside.errors import TabsideError
from tabside.routing.hosts import check_host
from tabside.routing.search_limiter import SearchLimiter
from tabside.routing.state import AppState
from tabside.server import (
    api,
    candidates,
    cloud,
    model_files,
    monitoring,
    pages,
    panel_api,
    search_models,
    static,
)
from tabside.server.cors import SiteCorsMiddleware
from tabside.server.middleware import ApiGzipMiddleware, SecurityMiddleware
from tabside.server.root_path import RootPathMiddleware
from tabside.store.sites import UnknownSiteError
from tabside.studio import routes as studio

API_ROUTERS = [module.router for module in (api, search_models, candidates, cloud, panel_api)]
_OTHER_ROUTERS = [
    module.router for module in (static, model_files, monitoring, studio, doctor, pages)
]


def create_app(state: AppState) -> FastAPI:
    from tabside.mcp.http import McpEndpoint  # slow to import, and only a server needs it

    # FastAPI's documentation pages load scripts from a CDN, so only the schema is served.
    app = FastAPI(
        title="Tabside",
        version=version("tabside"),
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(check_host)],
    )
    app.router.routes.append(Route("/mcp", McpEndpoint(state)))
    app.state.tabside = state
    app.state.search_limiter = SearchLimiter()
    app.add_middleware(ApiGzipMiddleware)
    app.add_middleware(SiteCorsMiddleware, state)
    app.add_middleware(SecurityMiddleware, state.cdn)
    app.add_middleware(monitoring.MonitoringMiddleware)
    app.add_middleware(RootPathMiddleware, state.root)
    for router in (*API_ROUTERS, *_OTHER_ROUTERS, *ADMIN_ROUTERS):
        app.include_router(router)
    app.exception_handler(RequestValidationError)(_bad_request)
    app.exception_handler(UnknownSiteError)(_unknown_site)
    app.exception_handler(TabsideError)(_unavailable)
    return app


async def _bad_request(_request: Request, error: RequestValidationError) -> JSONResponse:
    return JSONResponse({"detail": describe_problem(error.errors()[0])}, 422)


async def _unknown_site(_request: Request, error: UnknownSiteError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 404)


async def _unavailable(_request: Request, error: TabsideError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 503, {"Retry-After": "2"})
