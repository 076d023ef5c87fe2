"""The panel's other routes: what it reports, forms, and a visitor's link."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from tabside.answers.context import today
from tabside.answers.forms import FormOffer, describe_form
from tabside.answers.gaps import record_gap
from tabside.answers.messages import Language, QuestionText
from tabside.answers.reference import excerpt
from tabside.answers.rooted import with_root
from tabside.content.sources.reference import LinkRefusedError
from tabside.routing.access import HOUR, MINUTE, AllowedSite, count_hit, limit_rate
from tabside.routing.state import AppState, StateDep
from tabside.settings import MAX_QUESTION_LENGTH
from tabside.store.counters import CounterName
from tabside.store.limits import Rate
from tabside.store.sites import Site

router = APIRouter(prefix="/api/v1/sites/{site}")

_REFERENCE_RATE = Rate(10, MINUTE)
_GAP_RATE = Rate(60, HOUR)


class VisitorEvent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    event: CounterName | None = None
    unanswered: QuestionText | None = None
    lang: Language = None


def record_event(request: Request, state: AppState, site: Site, event: VisitorEvent) -> None:
    if not state.for_visitors:
        return
    if event.event:
        state.store.counters.add(site, today(), event.event)
    # One visitor must not be able to push out everyone else's questions.
    if event.unanswered and site.settings.gaps and not count_hit(request, state, _GAP_RATE, "gaps"):
        record_gap(state.context_of(site), event.unanswered, event.lang or "en")


@router.post("/events")
def events(event: VisitorEvent, site: AllowedSite, request: Request, state: StateDep) -> None:
    record_event(request, state, site, event)


@router.get("/forms")
def forms(site: AllowedSite, state: StateDep) -> list[FormOffer]:
    return with_root([*map(describe_form, state.store.forms.authorised(site))], state.root)


class ReferenceRequest(BaseModel):
    url: str = Field(max_length=2000)
    question: str = Field(max_length=MAX_QUESTION_LENGTH)
    lang: Language = None


class ReferenceReply(BaseModel):
    url: str
    title: str
    text: str


@router.post("/reference")
async def reference(
    body: ReferenceRequest, site: AllowedSite, request: Request, state: StateDep
) -> ReferenceReply:
    if not site.settings.reads_references:
        raise HTTPException(404, "This site does not read outside pages")
    await run_in_threadpool(limit_rate, request, state, _REFERENCE_RATE, "links")
    try:
        url, page = await state.references.read(body.url)
    except LinkRefusedError as error:
        raise HTTPException(422, str(error)) from None
    text = await run_in_threadpool(excerpt, page.sections, body.question, body.lang or "en")
    return ReferenceReply(url=url, title=page.title[:200], text=text)
