"""What the routes share."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request
from limits.storage import MemoryStorage
from limits.strategies import SlidingWindowCounterRateLimiter

from tabside.search.assistant import Assistant
from tabside.server.endpoint import Endpoint
from tabside.store.store import Store
from tabside.studio.tabs import Tabs


@dataclass
class State:
    store: Store
    assistant: Assistant
    # The site that the front page shows.
    site: str
    # Work going on behind the server, which `tabside serve` keeps up to date.
    warming_up: bool = False
    preparing_writers: bool = False
    # Models to offer in place of a site's own, by role. `tabside eval` tries them out this way.
    writers: dict[str, str] = field(default_factory=dict)
    cloud: Endpoint | None = None
    tabs: Tabs = field(default_factory=Tabs)
    limiter: SlidingWindowCounterRateLimiter = field(
        default_factory=lambda: SlidingWindowCounterRateLimiter(MemoryStorage())
    )


async def _state(request: Request) -> State:
    state: State = request.app.state.tabside
    return state


Shared = Annotated[State, Depends(_state)]
