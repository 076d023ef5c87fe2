"""Relays a visitor's prompt to the owner's cloud model, within caps on size, rate and spend."""

import json

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from tabside.cloud.completions import Generation, Prompt
from tabside.cloud.endpoint import Endpoint, EndpointError
from tabside.models.offers import GpuNeeds, Writer
from tabside.owner.desk import today
from tabside.server.access import (
    DAY,
    MINUTE,
    AdmittedSite,
    check_host,
    client_address,
    is_loopback,
    limit_rate,
)
from tabside.server.state import Shared, State
from tabside.store.limits import Rate

router = APIRouter(prefix="/api/v1/sites/{site}")

# The endpoint's tokenizer is unknown, so the browser counts three bytes as a token.
_CONTEXT = 8192
MAX_TEXT_BYTES = 3 * _CONTEXT
MAX_CONSTRAINT_BYTES = 32_768
_RATES = (Rate(20, MINUTE), Rate(200, DAY))
# What a chat template may add to a prompt, such as a default system message.
_TEMPLATE_TOKENS = 128


class CloudWriter(Writer):
    host: str


def offered_cloud(state: State) -> CloudWriter | None:
    if not (endpoint := state.endpoint):
        return None
    return CloudWriter(
        name="cloud",
        label=endpoint.model,
        engine="cloud",
        languages=[],
        context=_CONTEXT,
        review=endpoint.review,
        files=[],
        gpu=GpuNeeds(features=[], buffer_size=0),
        follows="grammar" if endpoint.kind == "llama.cpp" else None,
        host=endpoint.url.host or "",
    )


@router.post("/cloud", response_model_exclude_none=True)
async def cloud(prompt: Prompt, found: AdmittedSite, request: Request, state: Shared) -> Generation:
    """One reply from the owner's cloud model."""
    if not (endpoint := await run_in_threadpool(lambda: state.endpoint)):
        raise HTTPException(404, "This server has no cloud model")
    if is_loopback(client_address(request)):
        # No rate limit holds back a page that reaches the owner's own machine by a false name.
        await run_in_threadpool(check_host, request, state.store, found)
    _check_size(prompt)
    for rate in _RATES:
        await run_in_threadpool(limit_rate, request, state, rate, "cloud requests")
    return await _within_budget(prompt, endpoint, state)


def _check_size(prompt: Prompt) -> None:
    for what, text, limit in (
        ("conversation", "".join(message.content for message in prompt.messages), MAX_TEXT_BYTES),
        ("schema", _compact(prompt.json_schema), MAX_CONSTRAINT_BYTES),
        ("grammar", prompt.grammar or "", MAX_CONSTRAINT_BYTES),
    ):
        if len(text.encode()) > limit:
            raise HTTPException(413, f"The {what} is longer than the cloud model's {limit:,} bytes")


async def _within_budget(prompt: Prompt, endpoint: Endpoint, state: State) -> Generation:
    """A request's greatest cost is set aside first, so that many at once cannot overspend."""
    spend, day = state.store.spend, today()
    # No token is shorter than a byte.
    most = len(_compact(endpoint.request(prompt)).encode()) + _TEMPLATE_TOKENS + prompt.max_tokens
    if not await run_in_threadpool(spend.reserve, day, most, endpoint.daily_tokens):
        raise HTTPException(429, "The cloud model has used up today's budget")
    spent = most
    try:
        generation = await endpoint.generate(prompt)
        if generation.prompt_tokens and generation.output_tokens is not None:
            spent = generation.prompt_tokens + generation.output_tokens
        return generation
    except EndpointError as error:
        spent = most if error.billable else 0
        raise HTTPException(502, str(error)) from None
    finally:
        await run_in_threadpool(spend.settle, day, most, spent)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
