"""Describes and serves the models that a site's visitors may download."""

from contextlib import suppress
from functools import partial
from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse

from tabside.errors import TabsideError
from tabside.index import encoders
from tabside.models import catalogue
from tabside.models.library import Artifact, prepared
from tabside.models.offers import Writer, describe_builds
from tabside.routing.access import check_access
from tabside.routing.headers import IMMUTABLE
from tabside.routing.state import AppState, StateDep
from tabside.settings import BROWSER_WRITER, NO_WRITER, OFFERED_ROLES, OfferedRole
from tabside.store.sites import Site

router = APIRouter(include_in_schema=False)

# A CDN keeps one reply for every origin.
_FOR_ANYONE = {"Access-Control-Allow-Origin": "*"}
TOOL_EMBEDDER = "e5-small-en"
FileRole = Literal[OfferedRole, "browser_writer", "embedder", "judge", "tool_embedder"]


def model_url(state: AppState, site: Site, role: FileRole, artifact: Artifact) -> str:
    return f"{state.cdn}{state.root}/models/{site.name}/{role}/{artifact.id}"


def offered_writer(state: AppState, site: Site, role: OfferedRole) -> Writer | None:
    """The site's writer, once it has been prepared."""
    if (name := state.model_for(site, role)) == NO_WRITER:
        return None
    # The model's folder may have been deleted. That is logged elsewhere, and must not fail the
    # site.
    with suppress(TabsideError):
        return describe_builds(name, partial(model_url, state, site, role))
    return None


def browser_writer(state: AppState, site: Site) -> Writer | None:
    """The browser's built-in model, unless writers are off or this is an evaluation."""
    if site.settings.writer == NO_WRITER or not state.for_visitors:
        return None
    return describe_builds(BROWSER_WRITER, partial(model_url, state, site, "browser_writer"))


def _offered(state: AppState, site: Site, role: FileRole) -> list[Artifact | None]:
    if role in OFFERED_ROLES:
        name = state.model_for(site, role)
        return [] if name == NO_WRITER else [*map(prepared, catalogue.downloads(name))]
    if role == "browser_writer":
        return [*map(prepared, catalogue.downloads(BROWSER_WRITER))]
    if role == "tool_embedder":
        return [prepared(catalogue.embedder(TOOL_EMBEDDER))]
    index = state.store.indexes.live(site.id)
    if not index or site.settings.privacy != "device":
        return []
    embedder = encoders.embedder_of(index)
    return [(embedder if role == "embedder" else encoders.judge_for(embedder.profile)).artifact]


@router.api_route("/models/{site}/{role}/{version}/{name}", methods=["GET", "HEAD"])
def model_file(
    site: str, role: FileRole, version: str, name: str, request: Request, state: StateDep
) -> FileResponse:
    stored_site = state.store.sites.get(site)
    # Skip the checks behind a CDN: its few addresses would hit the rate limit, and it may cache
    # errors.
    if not state.cdn:
        check_access(request, state, stored_site)
    artifact = next((a for a in _offered(state, stored_site, role) if a and a.id == version), None)
    if not artifact or name not in (f.name for f in artifact.files):
        raise HTTPException(404, "The site does not offer this model")
    response = FileResponse(
        artifact.folder / name,
        headers=IMMUTABLE | (_FOR_ANYONE if state.cdn else {}),
        media_type="application/octet-stream",
    )
    response.chunk_size = 1 << 20
    return response
