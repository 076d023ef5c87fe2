"""Describes and serves the models that a site's visitors may download."""

from typing import Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from tabside.models import catalogue
from tabside.models.library import Artifact, prepared
from tabside.models.offers import Writer, describe_builds
from tabside.search import encoders
from tabside.server.access import AdmittedSite
from tabside.server.state import Shared, State
from tabside.settings import BROWSER_WRITER, NO_WRITER, WriterRole
from tabside.store.sites import Site

router = APIRouter(include_in_schema=False)

IMMUTABLE = {"Cache-Control": "public, max-age=31536000, immutable"}
# A CDN keeps one reply for every origin.
_FOR_ANYONE = {"Access-Control-Allow-Origin": "*"}
TOOL_EMBEDDER = "e5-small-en"
Role = Literal[WriterRole, "embedder", "reranker", "tool_embedder"]


def address(state: State, site: Site, role: Role, artifact: Artifact) -> str:
    return f"{state.cdn}/models/{site.name}/{role}/{artifact.id}"


def _writer_name(state: State, site: Site, role: WriterRole) -> str:
    return state.writers.get(role, getattr(site.settings, role))


def offered_writer(state: State, site: Site, role: WriterRole) -> Writer | None:
    """The site's writer, once it has been prepared."""
    if (name := _writer_name(state, site, role)) == NO_WRITER:
        return None
    return describe_builds(name, lambda artifact: address(state, site, role, artifact))


def browser_writer(state: State, site: Site) -> Writer | None:
    """Not on a site that wants no model, nor where another is being tried out."""
    if site.settings.writer == NO_WRITER or not state.for_visitors:
        return None
    return describe_builds(BROWSER_WRITER, lambda _: "")


def _offered(state: State, site: Site, role: Role) -> list[Artifact | None]:
    if role == "writer" or role == "mobile_writer" or role == "cpu_writer":
        name = _writer_name(state, site, role)
        return [] if name == NO_WRITER else [*map(prepared, catalogue.builds(name))]
    if role == "tool_embedder":
        return [prepared(catalogue.embedder(TOOL_EMBEDDER))]
    index = state.store.indexes.live(site.id)
    if not index or site.settings.privacy != "device":
        return []
    return [(encoders.embedder_of(index) if role == "embedder" else encoders.reranker()).artifact]


@router.api_route("/models/{site}/{role}/{version}/{name}", methods=["GET", "HEAD"])
def model_file(
    found: AdmittedSite, role: Role, version: str, name: str, state: Shared
) -> FileResponse:
    artifact = next((a for a in _offered(state, found, role) if a and a.id == version), None)
    if not artifact or name not in (f.name for f in artifact.files):
        raise HTTPException(404, "The site does not offer this model")
    response = FileResponse(
        artifact.folder / name,
        headers=IMMUTABLE | (_FOR_ANYONE if state.cdn else {}),
        media_type="application/octet-stream",
    )
    response.chunk_size = 1 << 20
    return response
