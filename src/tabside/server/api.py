"""The public API."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel

from tabside.models.offers import Writer
from tabside.search.messages import AskRequest, Reply, SearchReply, SearchRequest
from tabside.server.access import AdmittedSite
from tabside.server.cloud import CloudWriter, offered_cloud
from tabside.server.model_files import offered_writer
from tabside.server.state import Shared
from tabside.settings import MAX_QUESTION_LENGTH

router = APIRouter(prefix="/api/v1/sites/{site}")


class SiteConfig(BaseModel):
    title: str
    languages: list[str]
    contact: str
    role: str
    instructions: str
    max_question_length: int
    privacy: Literal["standard", "device"]
    memory: bool
    writer: Writer | None
    cpu_writer: Writer | None
    cloud: CloudWriter | None
    preparing: bool


@router.post("/search")
def search(request: SearchRequest, found: AdmittedSite, state: Shared) -> SearchReply:
    """The passages that best match a question."""
    return state.assistant.search(found, request)


@router.post("/ask")
def ask(request: AskRequest, found: AdmittedSite, state: Shared) -> Reply:
    """The site's own words in answer to a question, or `not_found`."""
    return state.assistant.ask(found, request)


@router.get("/config")
def config(found: AdmittedSite, state: Shared) -> SiteConfig:
    """What the panel needs to know about a site."""
    settings = found.settings
    # Read first: a model that becomes ready in between is then still waited for.
    preparing = state.preparing_writers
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
        cpu_writer=offered_writer(state, found, "cpu_writer"),
        cloud=offered_cloud(state) if settings.privacy == "standard" else None,
        preparing=preparing,
    )


@router.options("/{route}", include_in_schema=False)
def preflight(_found: AdmittedSite) -> Response:
    headers = {
        "Access-Control-Allow-Methods": "GET, POST",
        "Access-Control-Allow-Headers": "Content-Type",
        "Access-Control-Max-Age": "7200",
    }
    return Response(status_code=204, headers=headers)
