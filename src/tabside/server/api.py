"""The public API."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Header, HTTPException, Request
from pydantic import BaseModel, Field

from tabside.answers.activation import live_roles
from tabside.answers.messages import AskRequest, Reply, SearchReply, SearchRequest
from tabside.answers.rooted import with_root
from tabside.errors import TabsideError
from tabside.models.offers import Writer
from tabside.network import is_loopback_origin
from tabside.routing import preview
from tabside.routing.access import AllowedSite
from tabside.routing.search_limiter import LIMIT_SEARCHES
from tabside.routing.state import AppState, StateDep
from tabside.server.cloud import CloudWriter, offered_cloud
from tabside.server.model_files import browser_writer, offered_writer
from tabside.server.panel_api import VisitorEvent, record_event
from tabside.settings import ANSWER_ROLES, MAX_QUESTION_LENGTH, AnswerRole
from tabside.store.database import StoreError
from tabside.store.sites import Site

router = APIRouter(prefix="/api/v1/sites/{site}")


class SiteConfig(BaseModel):
    title: str
    languages: list[str]
    versions: list[str] = Field(description="The paths of its documentation's versions")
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
    actions_writer: Writer | None = Field(description="The general model for Actions, on a GPU")
    tuned: Writer | None = Field(description="The model that has learnt an app's tools")
    cloud: CloudWriter | None
    cloud_actions: bool
    preparing: bool
    live: list[AnswerRole] = Field(description="Which of the models may write answers")
    welcome: str
    gaps: bool = Field(description="Whether the owner keeps unanswered questions")
    references: bool = Field(description="Whether the server reads a link in a question")


@router.post("/search", dependencies=[LIMIT_SEARCHES])
def search(request: SearchRequest, site: AllowedSite, state: StateDep) -> SearchReply:
    """The passages that best match a question."""
    return with_root(state.assistant.search(site, request), state.root)


@router.post("/ask", dependencies=[LIMIT_SEARCHES])
def ask(body: AskRequest, site: AllowedSite, request: Request, state: StateDep) -> Reply:
    """The site's own words in answer to a question, or `not_found`."""
    reply = state.assistant.ask(site, body)
    if body.counted and reply.intent == "question":
        missed = VisitorEvent(event="not_found", unanswered=body.question, lang=reply.lang)
        # A failure to record the event must not lose the answer.
        with suppress(StoreError):
            record_event(
                request, state, site, VisitorEvent(event="quote") if reply.sources else missed
            )
    return with_root(reply, state.root)


@router.post("/sync", status_code=202)
def sync(site: AllowedSite, state: StateDep, authorization: Annotated[str, Header()] = "") -> None:
    """The webhook: read the site's sources again. It takes the site's token as a bearer token."""
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer" or not state.store.secrets.accepts(site.webhook, token.strip()):
        raise HTTPException(
            401, "The webhook's token is missing or wrong", {"WWW-Authenticate": "Bearer"}
        )
    state.store.jobs.request(site, sync=True)


@router.get("/config")
def config(
    site: AllowedSite,
    request: Request,
    state: StateDep,
    page: Annotated[str, Header(alias="Tabside-Page")] = "",
) -> SiteConfig:
    """What the panel needs to know about a site. `page` is the origin that shows it."""
    settings = site.settings
    # Read this before the models, or one that became ready in between would be missed for good.
    preparing = state.preparing_writers
    is_preview = _is_preview(request, state, site, page)
    return SiteConfig(
        title=settings.title,
        languages=[lang for lang, _ in state.store.pages.languages(site).most_common()],
        versions=_versions(state, site),
        contact=settings.contact,
        role=settings.role,
        instructions=settings.instructions,
        max_question_length=MAX_QUESTION_LENGTH,
        privacy=settings.privacy,
        memory=settings.memory,
        writer=offered_writer(state, site, "writer"),
        browser_writer=browser_writer(state, site),
        mobile_writer=offered_writer(state, site, "mobile_writer"),
        cpu_writer=offered_writer(state, site, "cpu_writer"),
        actions_writer=offered_writer(state, site, "actions_writer"),
        tuned=offered_writer(state, site, "tuned"),
        cloud=offered_cloud(state) if settings.privacy == "standard" else None,
        cloud_actions=settings.cloud_actions,
        preparing=preparing,
        live=[*ANSWER_ROLES] if is_preview else live_roles(state.context_of(site)),
        welcome=settings.welcome,
        gaps=settings.gaps,
        references=settings.reads_references,
    )


def _versions(state: AppState, site: Site) -> list[str]:
    # A site that cannot answer must still open its panel, which then says so.
    with suppress(TabsideError):
        return sorted(state.assistant.corpus(site).versions.folders)
    return []


def _is_preview(request: Request, state: AppState, site: Site, page: str) -> bool:
    """Whether this is the owner previewing: on our own pages, or any local page before set-up."""
    if not state.for_visitors:
        return True
    own = page in ("", str(request.base_url).rstrip("/"))
    before_setup = is_loopback_origin(page) and not state.store.accounts.all()
    return (own or before_setup) and preview.has_access(
        request, state.store, site, preview.LINK_COOKIE
    )
