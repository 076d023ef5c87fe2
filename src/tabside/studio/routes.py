"""Studio's page, the link between its tabs and MCP clients, and its reports of failed commands."""

import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, ConfigDict, Field

from tabside.answers.context import today
from tabside.routing.access import HOUR, AllowedSite, limit_rate
from tabside.routing.headers import ISOLATED
from tabside.routing.state import StateDep
from tabside.store.limits import Rate
from tabside.store.secrets import digest
from tabside.studio import pairing
from tabside.studio.page import studio_page

router = APIRouter(include_in_schema=False)

_API = "/api/v1/sites/{site}/studio"
_STUDIO_RATE = Rate(30, HOUR)
_MAX_REPORT_BYTES = 100_000


@router.get("/studio")
def page() -> Response:
    headers = ISOLATED | {"Cache-Control": "no-cache"}
    return HTMLResponse(studio_page(served=True), headers=headers)


@router.get("/studio/")
def page_with_slash() -> Response:
    return RedirectResponse("/studio")


@router.post(f"{_API}/tabs")
def open_tab(_site: AllowedSite, request: Request, state: StateDep) -> dict[str, str]:
    limit_rate(request, state, _STUDIO_RATE, "connections")
    return pairing.open_tab(state.store.tabs)


def _secret_digest(code: str, state: StateDep) -> str:
    if not (stored := state.store.tabs.secret_digest(pairing.normalise_code(code))):
        raise HTTPException(404, pairing.NO_SUCH_TAB)
    return stored


def _own_code(code: str, secret: Annotated[str, Header()], state: StateDep) -> str:
    if not secrets.compare_digest(digest(secret), _secret_digest(code, state)):
        raise HTTPException(403, "This is another tab's code")
    return pairing.normalise_code(code)


OwnCode = Annotated[str, Depends(_own_code)]


@router.post(_API + "/tabs/{code}/wait")
async def wait(own: OwnCode, state: StateDep) -> None:
    await pairing.wait_for_call(state.store.tabs, own, state.stopping.is_set)


@router.post(_API + "/tabs/{code}/claim")
def claim(own: OwnCode, state: StateDep) -> dict[str, Any]:
    return state.store.tabs.claim(own)


@router.post(_API + "/tabs/{code}/results/{id}")
def result(id: str, outcome: dict[str, Any], own: OwnCode, state: StateDep) -> None:
    state.store.tabs.answer(own, id, outcome)


@router.post(_API + "/tabs/{code}/close")
def close(own: OwnCode, state: StateDep) -> None:
    state.store.tabs.close(own)


@router.post(_API + "/tabs/{code}/calls", dependencies=[Depends(_secret_digest)])
async def call(
    code: str, call: dict[str, Any], _site: AllowedSite, state: StateDep
) -> dict[str, Any]:
    """How `tabside mcp`, which is another process, reaches a tab."""
    return await pairing.call_tab(state.store.tabs, code, call)


class CommandReport(BaseModel):
    model_config = ConfigDict(extra="forbid")

    say: str = Field(min_length=1, max_length=2000)
    scene: dict[str, Any]
    output: str = Field(max_length=5000)
    model: str = Field(max_length=200)


@router.post(f"{_API}/reports")
def report(sent: CommandReport, site: AllowedSite, request: Request, state: StateDep) -> None:
    limit_rate(request, state, _STUDIO_RATE, "reports")
    if len(sent.model_dump_json()) > _MAX_REPORT_BYTES:
        raise HTTPException(413, f"A report is limited to {_MAX_REPORT_BYTES:,} characters")
    state.store.reports.add(site, today(), sent.model_dump())
