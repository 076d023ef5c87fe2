"""Limits concurrent searches, and rejects new ones when too many are waiting."""

from collections.abc import AsyncIterator

import anyio
from fastapi import Depends, HTTPException, Request

from tabside.cores import usable_cores

_WAITING_PER_CORE = 8
# The status that nginx uses for this.
_CLIENT_CLOSED_REQUEST = 499


class SearchLimiter:
    """A few searches run, a few more wait, and the rest are turned away at once."""

    def __init__(self) -> None:
        cores = usable_cores()
        self.running = anyio.Semaphore(cores)
        self.max_waiting = cores * _WAITING_PER_CORE

    @property
    def full(self) -> bool:
        return self.running.statistics().tasks_waiting >= self.max_waiting


async def _limit_searches(request: Request) -> AsyncIterator[None]:
    """Runs after the body has been read, so a slow sender cannot hold a slot."""
    limiter: SearchLimiter = request.app.state.search_limiter
    if limiter.full:
        raise HTTPException(503, "The server is busy", {"Retry-After": "2"})
    async with limiter.running:
        if await request.is_disconnected():
            raise HTTPException(_CLIENT_CLOSED_REQUEST, "The client has gone")
        yield


LIMIT_SEARCHES = Depends(_limit_searches, scope="function")
