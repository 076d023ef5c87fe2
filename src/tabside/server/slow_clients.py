"""Closes a connection whose request stops arriving. Uvicorn would wait for ever."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

READ_TIMEOUT_SECONDS = 20.0


class ReadTimeoutProtocol(H11Protocol):
    """The headers must all arrive in time. A body may take longer, but not pause that long."""

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._update_timer()

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._update_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._update_timer()

    def _update_timer(self) -> None:
        state = self.conn.their_state
        if state is not h11.IDLE:
            self._stop_timer()
        if state in (h11.IDLE, h11.SEND_BODY) and not self._timer:
            self._timer = self.loop.call_later(READ_TIMEOUT_SECONDS, self._on_timeout)

    def _on_timeout(self) -> None:
        self._timer = None
        if self.flow.read_paused:
            # The server has paused reading, so the delay is not the client's.
            self._update_timer()
        else:
            self.transport.close()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
