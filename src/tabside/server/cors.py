"""Lets the origins that a site allows read its API and its models from a browser."""

import re

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from tabside.errors import TabsideError
from tabside.routing.access import is_allowed_origin
from tabside.routing.state import AppState

_SITE_ROUTE = re.compile(r"/(?P<group>api/v1/sites|models)/(?P<site>[^/]+)/")


class SiteCorsMiddleware:
    """Starlette's middleware has one fixed list of origins, and each site here has its own."""

    def __init__(self, app: ASGIApp, state: AppState) -> None:
        self._app, self._state = app, state
        self._with_cors = CORSMiddleware(
            app, allow_origin_regex=".*", allow_methods=["GET", "POST"], max_age=7200
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        allowed = scope["type"] == "http" and await self._is_allowed(Request(scope))
        await (self._with_cors if allowed else self._app)(scope, receive, send)

    async def _is_allowed(self, request: Request) -> bool:
        origin, route = request.headers.get("origin"), _SITE_ROUTE.match(request.scope["path"])
        # Behind a CDN, the models' route allows every origin by itself.
        if not origin or not route or (route["group"] == "models" and self._state.cdn):
            return False
        return await run_in_threadpool(self._site_allows, route["site"], origin, request.url.netloc)

    def _site_allows(self, name: str, origin: str, own_host: str) -> bool:
        store = self._state.store
        try:
            return is_allowed_origin(store, store.sites.get(name), origin, own_host)
        except TabsideError:
            # The route reports an unknown site or a database that is down.
            return False
