"""Studio's page, the link between its tabs and MCP clients, and its reports of failed commands."""

import secrets
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from limits import parse
from pydantic import BaseModel, ConfigDict, Field

from tabside.owner.desk import today
from tabside.server.access import AdmittedSite, limit_rate
from tabside.server.state import Shared
from tabside.server.widget import ISOLATED
from tabside.studio.page import studio_page
from tabside.studio.tabs import Tab, TabError

router = APIRouter(include_in_schema=False)

_API = "/api/v1/sites/{site}/studio"
_HOURLY = parse("30/hour")
_MOST_REPORT_BYTES = 100_000


@router.get("/studio")
def page() -> Response:
    headers = ISOLATED | {"Cache-Control": "no-cache"}
    return HTMLResponse(studio_page(served=True), headers=headers)


@router.get("/studio/")
def page_with_slash() -> Response:
    return RedirectResponse("/studio")


@router.post(f"{_API}/tabs")
async def open_tab(_found: AdmittedSite, request: Request, state: Shared) -> dict[str, str]:
    limit_rate(request, state, _HOURLY, "connections")
    code, tab = state.tabs.open()
    return {"code": code, "secret": tab.secret}


async def _tab(code: str, state: Shared) -> Tab:
    try:
        return state.tabs.get(code)
    except TabError as error:
        raise HTTPException(404, str(error)) from None


async def _own_tab(tab: Annotated[Tab, Depends(_tab)], secret: Annotated[str, Header()]) -> Tab:
    if not secrets.compare_digest(secret.encode(), tab.secret.encode()):
        raise HTTPException(403, "This is another tab's code")
    return tab


OwnTab = Annotated[Tab, Depends(_own_tab)]


@router.post(_API + "/tabs/{code}/wait")
async def wait(tab: OwnTab) -> None:
    await tab.wait_for_call()


@router.post(_API + "/tabs/{code}/claim")
async def claim(tab: OwnTab) -> dict[str, Any]:
    return tab.claim()


@router.post(_API + "/tabs/{code}/results/{id}")
async def result(id: str, outcome: dict[str, Any], tab: OwnTab) -> None:
    tab.answer(id, outcome)


@router.post(_API + "/tabs/{code}/close")
async def close(code: str, _tab: OwnTab, state: Shared) -> None:
    state.tabs.close(code)


@router.post(_API + "/tabs/{code}/calls")
async def call(
    call: dict[str, Any], _found: AdmittedSite, tab: Annotated[Tab, Depends(_tab)]
) -> dict[str, Any]:
    """How `tabside mcp`, which is another process, reaches a tab."""
    return await tab.call(call)


class Report(BaseModel):
    model_config = ConfigDict(extra="forbid")

    say: str = Field(min_length=1, max_length=2000)
    scene: dict[str, Any]
    output: str = Field(max_length=5000)
    model: str = Field(max_length=200)


@router.post(f"{_API}/reports")
def report(sent: Report, found: AdmittedSite, request: Request, state: Shared) -> None:
    limit_rate(request, state, _HOURLY, "reports")
    if len(sent.model_dump_json()) > _MOST_REPORT_BYTES:
        raise HTTPException(413, f"A report is limited to {_MOST_REPORT_BYTES:,} characters")
    state.store.reports.add(found, today(), sent.model_dump())
