"""Relays a visitor's prompt to the owner's cloud model, within caps on size, rate and spend."""

import json
import logging

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from tabside.answers.activation import live_roles
from tabside.answers.cloud.completions import Generation, Prompt
from tabside.answers.cloud.endpoint import Endpoint, EndpointError
from tabside.answers.context import today
from tabside.index import encoders
from tabside.models import catalogue
from tabside.models.claims import Claim
from tabside.models.library import prepared
from tabside.models.offers import GpuNeeds, VerifierOffer, Writer
from tabside.models.verifier import Verdict
from tabside.routing import preview
from tabside.routing.access import DAY, MINUTE, AllowedSite, limit_rate
from tabside.routing.search_limiter import LIMIT_SEARCHES
from tabside.routing.state import AppState, StateDep
from tabside.store.limits import Rate
from tabside.store.sites import Site

router = APIRouter(prefix="/api/v1/sites/{site}")

_log = logging.getLogger(__name__)
# The endpoint's tokenizer is unknown, so the browser counts three bytes as a token.
_CONTEXT = 8192
MAX_TEXT_BYTES = 3 * _CONTEXT
MAX_CONSTRAINT_BYTES = 32_768
_RATES = (Rate(20, MINUTE), Rate(200, DAY))
# What a chat template may add to a prompt, such as a default system message.
_TEMPLATE_TOKENS = 128


class CloudWriter(Writer):
    host: str


def offered_cloud(state: AppState) -> CloudWriter | None:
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
        verifier=VerifierOffer(urls=[], frame=[]) if _has_verifier() else None,
        host=endpoint.url.host or "",
    )


@router.post("/cloud", response_model_exclude_none=True)
async def cloud(prompt: Prompt, site: AllowedSite, request: Request, state: StateDep) -> Generation:
    """One reply from the owner's cloud model."""
    if not (endpoint := await run_in_threadpool(lambda: state.endpoint)):
        raise HTTPException(404, "This server has no cloud model")
    await run_in_threadpool(_check_allowed, request, state, site)
    _check_size(prompt)
    for rate in _RATES:
        await run_in_threadpool(limit_rate, request, state, rate, "cloud requests")
    known_to_think = endpoint.model in state.thinking_models
    generation = await _within_budget(prompt, endpoint, state, known_to_think)
    if generation.cut_by_thinking and not known_to_think:
        _log.warning("The cloud model thinks before it replies, and is given room for that")
        generation = await _within_budget(prompt, endpoint, state, thinks=True)
        state.thinking_models.add(endpoint.model)
    if generation.cut_by_thinking and not generation.text:
        _log.warning("The cloud model spent %s tokens on thinking alone", generation.output_tokens)
        raise HTTPException(502, "The cloud model thought for too long, and gave no reply")
    return generation


@router.post("/verify", dependencies=[LIMIT_SEARCHES])
def verify(claim: Claim, site: AllowedSite, request: Request, state: StateDep) -> Verdict:
    """Whether the evidence supports one sentence of the cloud model's draft."""
    if not (state.endpoint and _has_verifier()):
        raise HTTPException(404, "This server has no verifier for a cloud model")
    _check_allowed(request, state, site)
    if len(" ".join([claim.text, claim.context, *claim.evidence]).encode()) > MAX_TEXT_BYTES:
        raise HTTPException(413, f"The claim and its evidence exceed {MAX_TEXT_BYTES:,} bytes")
    return encoders.verifier().verify(claim)


def _has_verifier() -> bool:
    return prepared(catalogue.verifier(catalogue.VERIFIER)) is not None


def _check_allowed(request: Request, state: AppState, site: Site) -> None:
    if site.settings.privacy == "device":
        raise HTTPException(403, "This site keeps questions on the device, and has no cloud model")
    cookies = (preview.LINK_COOKIE, preview.TEST_COOKIE)
    if not state.for_visitors or any(
        preview.has_access(request, state.store, site, c) for c in cookies
    ):
        return
    if not site.settings.cloud_actions and "cloud" not in live_roles(state.context_of(site)):
        raise HTTPException(403, "The cloud model is not activated for this site")


def _check_size(prompt: Prompt) -> None:
    for what, text, limit in (
        ("conversation", "".join(message.content for message in prompt.messages), MAX_TEXT_BYTES),
        ("schema", _compact(prompt.json_schema), MAX_CONSTRAINT_BYTES),
        ("grammar", prompt.grammar or "", MAX_CONSTRAINT_BYTES),
    ):
        if len(text.encode()) > limit:
            raise HTTPException(413, f"The {what} is longer than the cloud model's {limit:,} bytes")


async def _within_budget(
    prompt: Prompt, endpoint: Endpoint, state: AppState, thinks: bool
) -> Generation:
    """Reserves the request's maximum cost first, so that concurrent requests cannot overspend."""
    spend, day = state.store.spend, today()
    requests = endpoint.requests(prompt, thinks)
    # No token is shorter than a byte.
    max_cost = max(len(_compact(each).encode()) for each in requests) + _TEMPLATE_TOKENS
    max_cost += prompt.token_limit(thinks)
    if not await run_in_threadpool(spend.reserve, day, max_cost, endpoint.daily_tokens):
        raise HTTPException(429, "The cloud model has used up today's budget")
    spent = max_cost
    try:
        generation = await endpoint.generate(requests)
        if generation.prompt_tokens and generation.output_tokens is not None:
            spent = generation.prompt_tokens + generation.output_tokens
        return generation
    except EndpointError as error:
        spent = max_cost if error.billable else 0
        raise HTTPException(502, str(error)) from None
    finally:
        await run_in_threadpool(spend.settle, day, max_cost, spent)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
