"""Describes and serves the models that a site's visitors may download."""

from typing import Literal

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse
from pydantic import BaseModel

from tabside.models import catalogue
from tabside.models.library import Artifact, prepared
from tabside.search import encoders
from tabside.server.state import Shared, State
from tabside.settings import NO_WRITER
from tabside.store.sites import Site

router = APIRouter(include_in_schema=False)

IMMUTABLE = {"Cache-Control": "public, max-age=31536000, immutable"}
Role = Literal["writer", "cpu_writer"]
SearchRole = Literal["embedder", "reranker"]


class ModelFile(BaseModel):
    url: str
    size: int
    sha256: str


class GpuNeeds(BaseModel):
    features: list[str]
    buffer_size: int


class Writer(BaseModel):
    name: str
    label: str
    engine: str
    languages: list[str]
    context: int
    review: bool
    files: list[ModelFile]
    gpu: GpuNeeds


def _writer_name(state: State, site: Site, role: Role) -> str:
    return state.writers.get(role, getattr(site.settings, role))


def offered_writer(state: State, site: Site, role: Role) -> Writer | None:
    """The site's writer, once it has been prepared."""
    if (name := _writer_name(state, site, role)) == NO_WRITER:
        return None
    profile = catalogue.writer(name)
    if not (artifact := prepared(profile)):
        return None
    return Writer(
        name=profile.family or artifact.id,
        label=profile.label,
        engine=profile.engine,
        languages=list(profile.languages),
        context=profile.context,
        review=profile.review,
        files=describe_files(site, role, artifact),
        gpu=GpuNeeds(features=["shader-f16"], buffer_size=artifact.largest_tensor),
    )


def describe_files(site: Site, role: str, artifact: Artifact) -> list[ModelFile]:
    base = f"/models/{site.name}/{role}/{artifact.id}"
    return [ModelFile(url=f"{base}/{f.name}", size=f.size, sha256=f.sha256) for f in artifact.files]


def _offered(state: State, site: Site, role: Role | SearchRole) -> Artifact | None:
    if role == "writer" or role == "cpu_writer":
        name = _writer_name(state, site, role)
        return None if name == NO_WRITER else prepared(catalogue.writer(name))
    index = state.store.indexes.live(site.id)
    if not index or site.settings.privacy != "device":
        return None
    return (encoders.embedder_of(index) if role == "embedder" else encoders.reranker()).artifact


@router.api_route("/models/{site}/{role}/{version}/{name}", methods=["GET", "HEAD"])
def model_file(
    site: str, role: Role | SearchRole, version: str, name: str, state: Shared
) -> FileResponse:
    artifact = _offered(state, state.store.sites.get(site), role)
    if not artifact or artifact.id != version or name not in (f.name for f in artifact.files):
        raise HTTPException(404, "The site does not offer this model")
    response = FileResponse(
        artifact.folder / name, headers=IMMUTABLE, media_type="application/octet-stream"
    )
    response.chunk_size = 1 << 20
    return response
