"""Carries calls from MCP clients to the Studio tabs that their users have paired."""

import secrets
import time
from collections.abc import Callable
from typing import Any

import anyio
from anyio.to_thread import run_sync

from tabside.errors import TabsideError
from tabside.store.tabs import Tabs

# Leaves out characters that look alike, such as 0 and O.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
_WAIT_SECONDS = 15
_POLL_SECONDS = 0.2
_CLAIM_SECONDS = 3
_RESULT_SECONDS = 20

HOW_TO_PAIR = "Open Studio, choose Connect, and give its code to pair_studio."
NO_SUCH_TAB = f"No Studio tab has this code. {HOW_TO_PAIR}"


class TabError(TabsideError):
    pass


def normalise_code(code: str) -> str:
    return "".join(filter(str.isalnum, code)).upper()


def open_tab(tabs: Tabs) -> dict[str, str]:
    """The code lets a client call. Only the tab has the secret, which lets it answer."""
    code, secret = "".join(secrets.choice(_ALPHABET) for _ in range(8)), secrets.token_urlsafe()
    if not tabs.open(code, secret):
        raise TabError("Too many tabs are connected. Try again later.")
    return {"code": f"{code[:4]}-{code[4:]}", "secret": secret}


async def wait_for_call(tabs: Tabs, code: str, stopping: Callable[[], bool]) -> None:
    await _poll_until(lambda: stopping() or tabs.has_calls(code), _WAIT_SECONDS, _POLL_SECONDS)


async def call_tab(tabs: Tabs, code: str, call: dict[str, Any]) -> dict[str, Any]:
    if not (id := await run_sync(tabs.send, normalise_code(code), call, _CLAIM_SECONDS)):
        raise TabError(NO_SUCH_TAB)
    if await _poll_until(lambda: tabs.progress(id)[0], _CLAIM_SECONDS, _POLL_SECONDS / 4):
        await _poll_until(
            lambda: tabs.progress(id)[1] is not None, _RESULT_SECONDS, _POLL_SECONDS / 4
        )
    _, result = await run_sync(tabs.progress, id)
    claimed = await run_sync(tabs.drop, id)
    if result is not None:
        return result
    if claimed:
        raise TabError("The Studio tab did not finish. Check with read_scene.")
    raise TabError(
        "The Studio tab is frozen or closed, so nothing was changed. "
        f"Bring it to the front and try again. If it is gone: {HOW_TO_PAIR}"
    )


async def _poll_until(condition: Callable[[], bool], seconds: float, pause: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := await run_sync(condition)) and time.monotonic() < deadline:
        await anyio.sleep(pause)
    return met
