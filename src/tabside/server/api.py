"""The public API."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Header, HTTPException, Request
from pydantic import BaseModel, Field

from tabside.answers.activation import live_roles
from tabside.answers.messages import AskRequest, Reply, SearchReply, SearchRequest
from tabside.models.offers import Writer
from tabside.network import is_loopback_origin
from tabside.routing import preview
from tabside.routing.access import AdmittedSite
from tabside.routing.load import LIMIT_SEARCHES
from tabside.routing.state import AppState, State
from tabside.server.cloud import CloudWriter, offered_cloud
from tabside.server.model_files import browser_writer, offered_writer
from tabside.server.panel_api import VisitorEvent, record
from tabside.settings import ANSWER_ROLES, MAX_QUESTION_LENGTH, AnswerRole
from tabside.store.database import StoreError
from tabside.store.sites import Site

router = APIRouter(prefix="/api/v1/sites/{site}")


class SiteConfig(BaseModel):
    title: str
    languages: list[str]
    contact: str
    role: str
    instructions: str
    max_question_length: int
    privacy: Literal["standard", "device"]
    memory: bool = Field(description="Whether the browser may remember earlier conversations")
    writer: Writer | None = Field(description="Null if there is none, or it is being prepared")
    browser_writer: Writer | None = Field(description="The browser's built-in model")
    mobile_writer: Writer | None
    cpu_writer: Writer | None
    tuned: Writer | None = Field(description="The model that has learnt an app's tools")
    cloud: CloudWriter | None
    cloud_actions: bool
    preparing: bool
    live: list[AnswerRole] = Field(description="Which of the models may write answers")
    welcome: str
    gaps: bool = Field(description="Whether the owner keeps unanswered questions")
    references: bool = Field(description="Whether the server reads a link in a question")


@router.post("/search", dependencies=[LIMIT_SEARCHES])
def search(request: SearchRequest, found: AdmittedSite, state: State) -> SearchReply:
    """The passages that best match a question."""
    return state.assistant.search(found, request)


@router.post("/ask", dependencies=[LIMIT_SEARCHES])
def ask(asked: AskRequest, found: AdmittedSite, request: Request, state: State) -> Reply:
    """The site's own words in answer to a question, or `not_found`."""
    reply = state.assistant.ask(found, asked)
    if asked.counted and reply.intent == "question":
        missed = VisitorEvent(event="not_found", unanswered=asked.question, lang=reply.lang)
        # The answer matters more than its count.
        with suppress(StoreError):
            record(request, state, found, VisitorEvent(event="quote") if reply.sources else missed)
    return reply


@router.post("/sync", status_code=202)
def sync(found: AdmittedSite, state: State, authorization: Annotated[str, Header()] = "") -> None:
    """The webhook: read the site's sources again. It takes the site's token as a bearer token."""
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not state.store.secrets.accepts(found.webhook, token.strip()):
        raise HTTPException(
            401, "The webhook's token is missing or wrong", {"WWW-Authenticate": "Bearer"}
        )
    state.store.jobs.request(found, sync=True)


@router.get("/config")
def config(
    found: AdmittedSite,
    request: Request,
    state: State,
    page: Annotated[str, Header(alias="Tabside-Page")] = "",
) -> SiteConfig:
    """What the panel needs to know about a site. `page` is the origin that shows it."""
    settings = found.settings
    # Read first: a model that becomes ready in between is then still waited for.
    preparing = state.preparing_writers
    previewing = _is_preview(request, state, found, page)
    return SiteConfig(
        title=settings.title,
        languages=[lang for lang, _ in state.store.pages.languages(found).most_common()],
        contact=settings.contact,
        role=settings.role,
        instructions=settings.instructions,
        max_question_length=MAX_QUESTION_LENGTH,
        privacy=settings.privacy,
        memory=settings.memory,
        writer=offered_writer(state, found, "writer"),
        browser_writer=browser_writer(state, found),
        mobile_writer=offered_writer(state, found, "mobile_writer"),
        cpu_writer=offered_writer(state, found, "cpu_writer"),
        tuned=offered_writer(state, found, "tuned"),
        cloud=offered_cloud(state) if settings.privacy == "standard" else None,
        cloud_actions=settings.cloud_actions,
        preparing=preparing,
        live=[*ANSWER_ROLES] if previewing else live_roles(state.context_of(found)),
        welcome=settings.welcome,
        gaps=settings.gaps,
        references=settings.reads_references,
    )


def _is_preview(request: Request, state: AppState, site: Site, page: str) -> bool:
    """The owner on the server's own pages, and until the admin is set up, on any local page."""
    if not state.for_visitors:
        return True
    own = page in ("", str(request.base_url).rstrip("/"))
    trying_out = is_loopback_origin(page) and not state.store.accounts.all()
    return (own or trying_out) and preview.holds(request, state.store, site, preview.LINK_COOKIE)
