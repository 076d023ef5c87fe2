"""Carries calls from MCP clients to the Studio tabs that their users have paired."""

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tabside.errors import TabsideError

# No letter that can be taken for another.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_MOST_TABS = 1000
POLL_SECONDS = 15
_FORGET_SECONDS = 600
_CLAIM_SECONDS = 3
_RESULT_SECONDS = 20

HOW_TO_PAIR = "Open Studio, choose Connect, and give its code to pair_studio."


class TabError(TabsideError):
    pass


@dataclass
class Waiting:
    call: dict[str, Any]
    claimed: asyncio.Event = field(default_factory=asyncio.Event)
    result: asyncio.Future[dict[str, Any]] = field(default_factory=asyncio.Future)


@dataclass
class Tab:
    # The code lets a client call. Only the tab has the secret, which lets it answer.
    secret: str = field(default_factory=secrets.token_urlsafe)
    seen: float = field(default_factory=time.monotonic)
    news: asyncio.Event = field(default_factory=asyncio.Event)
    waiting: dict[str, Waiting] = field(default_factory=dict)

    async def wait_for_call(self) -> None:
        self.seen = time.monotonic()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.news.wait(), POLL_SECONDS)

    def claim(self) -> dict[str, dict[str, Any]]:
        """The calls still wanted. A tab that wakes late finds none, and so changes nothing."""
        self.news.clear()
        fresh = {id: each for id, each in self.waiting.items() if not each.claimed.is_set()}
        for each in fresh.values():
            each.claimed.set()
        return {id: each.call for id, each in fresh.items()}

    def answer(self, id: str, result: dict[str, Any]) -> None:
        if (waiting := self.waiting.get(id)) and not waiting.result.done():
            waiting.result.set_result(result)

    async def call(self, call: dict[str, Any]) -> dict[str, Any]:
        id, waiting = secrets.token_hex(8), Waiting(call)
        self.waiting[id] = waiting
        self.news.set()
        try:
            await asyncio.wait_for(waiting.claimed.wait(), _CLAIM_SECONDS)
            return await asyncio.wait_for(waiting.result, _RESULT_SECONDS)
        except TimeoutError:
            if waiting.claimed.is_set():
                raise TabError("The Studio tab did not finish. Check with read_scene.") from None
            raise TabError(
                "The Studio tab is frozen or closed, so nothing was changed. "
                f"Bring it to the front and try again. If it is gone: {HOW_TO_PAIR}"
            ) from None
        finally:
            del self.waiting[id]


class Tabs:
    def __init__(self) -> None:
        self._tabs: dict[str, Tab] = {}

    def open(self) -> tuple[str, Tab]:
        oldest = time.monotonic() - _FORGET_SECONDS
        self._tabs = {code: tab for code, tab in self._tabs.items() if tab.seen > oldest}
        if len(self._tabs) >= _MOST_TABS:
            raise TabError("Too many tabs are connected. Try again later.")
        code = "".join(secrets.choice(_ALPHABET) for _ in range(8))
        self._tabs[code] = Tab()
        return f"{code[:4]}-{code[4:]}", self._tabs[code]

    def get(self, code: str) -> Tab:
        if tab := self._tabs.get(_plain(code)):
            return tab
        raise TabError(f"No Studio tab has this code. {HOW_TO_PAIR}")

    def close(self, code: str) -> None:
        self._tabs.pop(_plain(code)).news.set()

    def wake_all(self) -> None:
        """End the waiting requests, so that the server can stop."""
        for tab in self._tabs.values():
            tab.news.set()


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()
