"""Runs the application on a port."""

import socket
from contextlib import AbstractContextManager

import uvicorn

from tabside.network import on_loopback
from tabside.routing.state import AppState
from tabside.server.app import create_app
from tabside.server.slow_clients import ReadTimeoutProtocol

_DRAIN_SECONDS = 25


def web_server(state: AppState) -> uvicorn.Server:
    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            state.stopping.set()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        create_app(state),
        http=ReadTimeoutProtocol,
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return Server(config)


def in_background(state: AppState) -> AbstractContextManager[str]:
    return on_loopback(web_server(state))
