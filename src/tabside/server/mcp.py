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
from tabside.mcp.server import Client, Json, create_server
from tabside.mcp.site import call_site
from tabside.server.access import admit, check_host, client_address, is_loopback
from tabside.server.load import Gate
from tabside.server.state import State
from tabside.store.sites import Site
from tabside.studio.tabs import call_tab, plain_code

_SESSION = "mcp-session-id"


class McpEndpoint:
    def __init__(self, state: State) -> None:
        self._state = state
        self.sessions = StreamableHTTPSessionManager(
            create_server(self._client), json_response=True, stateless=True
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await run_in_threadpool(self._admit, Request(scope))

        # The SDK would keep a session in this process. This one is only a name to pair under.
        async def send_with_session(message: Message) -> None:
            if message["type"] == "http.response.start" and is_new:
                MutableHeaders(scope=message)[_SESSION] = token_hex(16)
            await send(message)

        is_new = not {_SESSION, "mcp-protocol-version"} & set(Request(scope).headers)
        await self.sessions.asgi_app(scope, receive, send_with_session)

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
        key = request.headers.get(_SESSION, local)

        def on_site(name: str, arguments: Json) -> Json:
            return call_site(state.store, state.assistant, self._site(request), name, arguments)

        async def on_tab(code: str, call: Json) -> Json:
            return await call_tab(state.store.tabs, code, call)

        def remember(code: str) -> None:
            if not key:
                raise TabsideError("This client keeps no session. Add ?studio=CODE to the MCP URL")
            state.store.tabs.pair(key, plain_code(code))

        def code() -> str | None:
            return request.query_params.get("studio") or state.store.tabs.paired(key)

        def turn() -> Semaphore:
            gate: Gate = request.app.state.gate
            if gate.full:
                raise TabsideError("The server is busy. Try again in a moment")
            return gate.running

        return Client(on_site, on_tab, code, remember, turn)
