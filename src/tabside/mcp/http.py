"""MCP over streamable HTTP, at /mcp."""

from secrets import token_hex
from typing import Any

from anyio import Semaphore
from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from mcp.server import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import MutableHeaders
from starlette.types import Message, Receive, Scope, Send

from tabside.errors import TabsideError
from tabside.mcp.server import ClientContext, Json, create_server
from tabside.mcp.site import call_site
from tabside.routing.access import check_access
from tabside.routing.hosts import check_host
from tabside.routing.search_limiter import SearchLimiter
from tabside.routing.state import ROOT_KEY, AppState
from tabside.store.sites import Site
from tabside.studio.pairing import call_tab, normalise_code

_SESSION, _COOKIE = "mcp-session-id", "tabside_mcp"
_MIN_SECRET_LENGTH = 16


class McpEndpoint:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self._server = create_server(self._client)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await run_in_threadpool(self._admit, request := Request(scope))

        # The SDK's sessions live in one process, so they are off. This id serves only as a key for
        # pairing with a Studio tab.
        async def send_with_session(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if not {_SESSION, "mcp-protocol-version"} & set(request.headers):
                    headers[_SESSION] = token_hex(16)
                elif not _pairing_key(request):
                    cookie = f"{_COOKIE}={token_hex(16)}; Path=/mcp; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        # A manager for each request needs no lifespan events, which a mounted app does not get.
        sessions = StreamableHTTPSessionManager(
            self._server, json_response=True, stateless=True, json_cancel_on_disconnect=True
        )
        async with sessions.run():
            await sessions.asgi_app(scope, receive, send_with_session)

    def _admit(self, request: Request) -> None:
        check_host(request, self._state)
        check_access(request, self._state, self._site(request))

    def _site(self, request: Request) -> Site:
        return self._state.store.sites.get(request.query_params.get("site", self._state.site))

    def _client(self, context: ServerRequestContext[Any]) -> ClientContext:
        state, request = self._state, context.request
        assert isinstance(request, Request)
        key = _pairing_key(request)

        def on_site(name: str, arguments: Json) -> Json:
            site, root = self._site(request), request.scope.get(ROOT_KEY, "")
            return call_site(state.store, state.assistant, site, name, arguments, root)

        async def on_tab(code: str, call: Json) -> Json:
            return await call_tab(state.store.tabs, code, call)

        def remember(code: str) -> None:
            if not key:
                raise TabsideError(
                    "This client keeps no session. Add ?client=SECRET to the MCP URL, with "
                    f"{_MIN_SECRET_LENGTH} or more random characters of your own, or ?studio=CODE"
                )
            state.store.tabs.pair(key, normalise_code(code))

        def code() -> str | None:
            return request.query_params.get("studio") or state.store.tabs.paired(key)

        def search_slot() -> Semaphore:
            limiter: SearchLimiter = request.app.state.search_limiter
            if limiter.full:
                raise TabsideError("The server is busy. Try again in a moment")
            return limiter.running

        return ClientContext(on_site, on_tab, code, remember, search_slot)


def _pairing_key(request: Request) -> str:
    """A secret that identifies the client. The newest MCP has no session id, hence the cookie."""
    candidates = request.query_params.get("client"), request.headers.get(_SESSION)
    secrets = (each for each in (*candidates, request.cookies.get(_COOKIE)) if each)
    return next((each for each in secrets if len(each) >= _MIN_SECRET_LENGTH), "")
