"""MCP over streamable HTTP, at /mcp."""

from typing import Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from mcp.server import ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from tabside.errors import TabsideError
from tabside.mcp.server import Client, Json, create_server
from tabside.mcp.site import call_site
from tabside.server.access import admit, check_host, client_address, is_loopback
from tabside.server.state import State
from tabside.store.sites import Site

_MOST_PAIRINGS = 1000


class McpEndpoint:
    def __init__(self, state: State) -> None:
        self._state = state
        self._codes: dict[str, str] = {}
        self.sessions = StreamableHTTPSessionManager(
            create_server(self._client), json_response=True
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await run_in_threadpool(self._admit, Request(scope))
        await self.sessions.asgi_app(scope, receive, send)

    def _admit(self, request: Request) -> None:
        site = self._site(request)
        admit(request, self._state, site)
        # Browsers always name their origin, and only a browser can be led here by a false name.
        if "origin" in request.headers and is_loopback(client_address(request)):
            check_host(request, self._state.store, site)

    def _site(self, request: Request) -> Site:
        return self._state.store.sites.get(request.query_params.get("site", self._state.site))

    def _client(self, context: ServerRequestContext[Any]) -> Client:
        state, request = self._state, context.request
        assert isinstance(request, Request)
        # The newest protocol has no sessions. On loopback every client is the one user's.
        local = "loopback" if is_loopback(client_address(request)) else ""
        key = request.headers.get("mcp-session-id", local)

        def on_site(name: str, arguments: Json) -> Json:
            return call_site(state.store, state.assistant, self._site(request), name, arguments)

        async def on_tab(code: str, call: Json) -> Json:
            return await state.tabs.get(code).call(call)

        def remember(code: str) -> None:
            if not key:
                raise TabsideError("This client keeps no session. Add ?studio=CODE to the MCP URL")
            self._codes[key] = code
            if len(self._codes) > _MOST_PAIRINGS:
                del self._codes[next(iter(self._codes))]

        code = request.query_params.get("studio") or self._codes.get(key)
        return Client(on_site, on_tab, code, remember)
