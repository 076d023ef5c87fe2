"""Serves the application under a path such as /ask, by `--root-path` or by being mounted there.

The routes see paths without it. It is added here to redirects and cookies, and a route that writes
an address into a page or a reply takes it from `AppState.root`.
"""

import re

from starlette.datastructures import Headers
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tabside.errors import TabsideError
from tabside.routing.state import ROOT_KEY


def check_root_path(path: str) -> str:
    """Returns it without a last slash."""
    if not re.fullmatch(r"(/\w[\w.~-]*)*", root := path.rstrip("/"), re.ASCII):
        raise TabsideError(f"--root-path takes a path such as /ask, not {path!r}")
    return root


class RootPathMiddleware:
    def __init__(self, app: ASGIApp, root: str) -> None:
        self._app, self._root = app, root

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        root = scope.get("root_path") or self._root
        if scope["type"] != "http" or not root:
            await self._app(scope, receive, send)
            return
        own = re.compile(rf"^(?:https?://{re.escape(Headers(scope=scope).get('host', ''))})?(?=/)")

        def with_root(name: bytes, value: str) -> str:
            if name == b"location":
                return own.sub(lambda _: root, value)
            return value.replace("; Path=/", f"; Path={root}/") if name == b"set-cookie" else value

        async def send_with_root(message: Message) -> None:
            if headers := message.get("headers"):
                message["headers"] = [
                    (name, with_root(name, value.decode("latin-1")).encode("latin-1"))
                    for name, value in headers
                ]
            await send(message)

        # A proxy may have taken the root off already.
        path = scope["path"]
        if path == root:
            await RedirectResponse(f"{root}/")(scope, receive, send)
            return
        path = path.removeprefix(root) if path.startswith(f"{root}/") else path
        inner = {"path": path, "root_path": "", "app_root_path": "", ROOT_KEY: root}
        await self._app({**scope, **inner}, receive, send_with_root)
