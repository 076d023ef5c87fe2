"""What applies to every request: a limit on its size, and its reply's headers and compression."""

from fastapi import HTTPException
from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 1 << 20


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, cdn: str) -> None:
        self._app, self._cdn = app, cdn

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            # The admin raises the limit for a signed-in account's uploads.
            if received > (limit := scope.get("state", {}).get("size_limit", MAX_REQUEST_BYTES)):
                raise HTTPException(413, f"The request is larger than {limit} bytes")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["X-Content-Type-Options"] = "nosniff"
                if self._cdn and (policy := headers.get("Content-Security-Policy")):
                    allowed = f"connect-src {self._cdn}/"
                    headers["Content-Security-Policy"] = policy.replace("connect-src", allowed)
            await send(message)

        await self._app(scope, receive_within_limit, send_with_headers)


class ApiGzipMiddleware:
    """Compresses the API's replies. Static files are compressed once, and models not at all."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._with_gzip = app, GZipMiddleware(app, compresslevel=4)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope.get("path", "").startswith("/api/")
        await (self._with_gzip if is_api else self._app)(scope, receive, send)
