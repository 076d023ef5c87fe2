"""Describes the embedders and the judge that a browser runs itself."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from tabside.index import encoders
from tabside.models import encoders as models
from tabside.models.artifact import TestVector
from tabside.models.judge import Calibration
from tabside.models.offers import ModelFile, describe_files
from tabside.routing.access import AllowedSite
from tabside.routing.state import AppState, StateDep
from tabside.server.model_files import TOOL_EMBEDDER, FileRole, model_url
from tabside.store.sites import Site

router = APIRouter(prefix="/api/v1/sites/{site}")


class JudgeOffer(BaseModel):
    files: list[ModelFile]
    frame: list[int] = Field(description="The special tokens around a pair of texts")
    calibration: Calibration


class EmbedderOffer(BaseModel):
    files: list[ModelFile]
    max_tokens: int
    query_prefix: str
    passage_prefix: str
    alike: float = Field(description="The cosine above which two questions mean the same")
    references: list[TestVector]


class SearchModels(BaseModel):
    profile: str = Field(
        description="The id of the index's embedding weights, not a name in the catalogue. "
        "Only /tool-embedder gives a catalogue name here"
    )
    threshold: float
    embedder: EmbedderOffer
    judge: JudgeOffer | None


@router.get("/search-models")
def search_models(site: AllowedSite, state: StateDep) -> SearchModels:
    """What a browser needs to search this site itself."""
    if site.settings.privacy != "device":
        raise HTTPException(404, "The site's privacy setting is not device")
    corpus = state.assistant.corpus(site)
    embedder = encoders.embedder_of(corpus.index)
    judge = encoders.judge_for(embedder.profile)
    return SearchModels(
        profile=corpus.index.weights,
        threshold=site.settings.effective_threshold,
        embedder=_embedder(state, site, "embedder", embedder),
        judge=JudgeOffer(
            files=describe_files(judge.artifact, model_url(state, site, "judge", judge.artifact)),
            frame=judge.pairs.frame,
            calibration=judge.calibration,
        ),
    )


@router.get("/tool-embedder")
def tool_embedder(site: AllowedSite, state: StateDep) -> SearchModels:
    """The model with which Actions shortlists an app's many tools."""
    embedder = _embedder(state, site, "tool_embedder", encoders.embedder(TOOL_EMBEDDER))
    return SearchModels(profile=TOOL_EMBEDDER, threshold=0, embedder=embedder, judge=None)


def _embedder(state: AppState, site: Site, role: FileRole, model: models.Embedder) -> EmbedderOffer:
    profile, artifact = model.profile, model.artifact
    return EmbedderOffer(
        files=describe_files(artifact, model_url(state, site, role, artifact)),
        max_tokens=profile.max_tokens,
        query_prefix=profile.query_prefix,
        passage_prefix=profile.passage_prefix,
        alike=profile.similarity_threshold,
        references=list(artifact.references),
    )
