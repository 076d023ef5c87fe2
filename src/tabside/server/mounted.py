"""The server as an ASGI application that another program runs."""

import threading
from collections.abc import Sequence
from pathlib import Path

from starlette.types import ASGIApp, Receive, Scope, Send

from tabside.answers.cloud.endpoint import Endpoint
from tabside.answers.context import SiteContext
from tabside.bundle import require_bundle
from tabside.routing.state import AppState
from tabside.server.app import create_app
from tabside.server.background import BackgroundTasks


def mounted_app(
    context: SiteContext, stopping: threading.Event, roots: Sequence[Path], cdn: str
) -> ASGIApp:
    require_bundle()
    state = AppState(
        context.store,
        context.assistant,
        context.site.name,
        preparing_writers=True,
        cloud=Endpoint.from_environment(),
        roots=tuple(Path(root).resolve() for root in roots),
        cdn=cdn.rstrip("/"),
        stopping=stopping,
    )
    app, waiting = create_app(state), [BackgroundTasks(state)]

    async def started_on_first_use(scope: Scope, receive: Receive, send: Send) -> None:
        # A mounted app gets no start-up event, and threads that began before a fork would be lost.
        if waiting:
            waiting.pop().start()
        await app(scope, receive, send)

    return started_on_first_use
