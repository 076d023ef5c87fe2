"""Runs the application on a port."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import uvicorn

from tabside.errors import TabsideError
from tabside.server.app import create_app
from tabside.server.slow_clients import ImpatientProtocol
from tabside.server.state import State

_DRAIN_SECONDS = 25


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one is reported before any work is done."""
    if not 0 <= port <= 65535:
        raise TabsideError(f"{port} is not a port: use a number from 1 to 65535")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        reason = (error.strerror or "").partition(" (")[0]
        raise TabsideError(
            f"Cannot listen on {host} port {port}: {reason}. Pick another with --port or --host"
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def web_server(state: State) -> uvicorn.Server:
    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            state.stopping.set()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        create_app(state),
        http=ImpatientProtocol,
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return Server(config)


def in_background(state: State) -> AbstractContextManager[str]:
    return on_loopback(web_server(state))


@contextmanager
def on_loopback(server: uvicorn.Server) -> Iterator[str]:
    """Serve on a free loopback port for the length of the block, and give the address."""
    with listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield address(listener)
        finally:
            server.should_exit = True
            thread.join()
