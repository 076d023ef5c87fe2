"""Keeps a rush of searches from slowing every one of them down."""

from collections.abc import AsyncIterator

import anyio
from fastapi import Depends, HTTPException, Request

from tabside.cores import usable_cores

_WAITING_PER_CORE = 8
# As nginx logs it.
_HUNG_UP = 499


class SearchLimiter:
    """A few searches run, a few more wait, and the rest are turned away at once."""

    def __init__(self) -> None:
        cores = usable_cores()
        self.running = anyio.Semaphore(cores)
        self.room = cores * _WAITING_PER_CORE

    @property
    def full(self) -> bool:
        return self.running.statistics().tasks_waiting >= self.room


async def _limit_searches(request: Request) -> AsyncIterator[None]:
    """The body has been read by now, so a slow sender holds no place."""
    limiter: SearchLimiter = request.app.state.search_limiter
    if limiter.full:
        raise HTTPException(503, "The server is busy", {"Retry-After": "2"})
    async with limiter.running:
        if await request.is_disconnected():
            raise HTTPException(_HUNG_UP, "The client has gone")
        yield


LIMIT_SEARCHES = Depends(_limit_searches, scope="function")
