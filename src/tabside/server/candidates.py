"""The encoders that run in the browser, and the candidates for `privacy = device`."""

from contextlib import suppress

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from tabside.models import encoders as models
from tabside.models.artifact import Reference
from tabside.models.offers import ModelFile, describe_files
from tabside.owner.desk import today
from tabside.search import calibration, encoders
from tabside.search.calibration import DEFAULT_THRESHOLD, Calibration
from tabside.search.candidates import CandidatesReply, CandidatesRequest, find_candidates
from tabside.server.access import AdmittedSite
from tabside.server.load import TURN
from tabside.server.model_files import TOOL_EMBEDDER, Role, address
from tabside.server.state import Shared, State
from tabside.store.database import StoreError
from tabside.store.sites import Site
from tabside.store.vectors import BadVectorError, WrongProfileError

router = APIRouter(prefix="/api/v1/sites/{site}")


class Encoder(BaseModel):
    files: list[ModelFile]
    max_tokens: int
    calibration: Calibration


class Embedder(Encoder):
    query_prefix: str
    passage_prefix: str
    multilingual: bool
    references: list[Reference]


class SearchModels(BaseModel):
    profile: str
    threshold: float
    embedder: Embedder
    reranker: Encoder | None


@router.get("/search-models")
def search_models(found: AdmittedSite, state: Shared) -> SearchModels:
    """What a browser needs to search this site itself."""
    if found.settings.privacy != "device":
        raise HTTPException(404, "The site's privacy setting is not device")
    corpus, threshold = state.assistant.corpus(found), found.settings.threshold
    return SearchModels(
        profile=corpus.index.weights,
        threshold=DEFAULT_THRESHOLD if threshold is None else threshold,
        embedder=_embedder(state, found, "embedder", encoders.embedder_of(corpus.index)),
        reranker=_reranker(state, found) if "en" in corpus.keywords else None,
    )


@router.get("/tool-embedder")
def tool_embedder(found: AdmittedSite, state: Shared) -> SearchModels:
    """The model with which Actions shortlists an app's many tools."""
    embedder = _embedder(state, found, "tool_embedder", encoders.embedder(TOOL_EMBEDDER))
    return SearchModels(profile=TOOL_EMBEDDER, threshold=0, embedder=embedder, reranker=None)


def _embedder(state: State, site: Site, role: Role, model: models.Embedder) -> Embedder:
    profile, artifact = model.profile, model.artifact
    return Embedder(
        files=describe_files(artifact, address(state, site, role, artifact)),
        max_tokens=profile.max_tokens,
        calibration=calibration.for_embedder(profile),
        query_prefix=profile.query_prefix,
        passage_prefix=profile.passage_prefix,
        multilingual=not profile.languages,
        references=list(artifact.references),
    )


def _reranker(state: State, site: Site) -> Encoder:
    reranker = encoders.reranker()
    return Encoder(
        files=describe_files(
            reranker.artifact, address(state, site, "reranker", reranker.artifact)
        ),
        max_tokens=reranker.profile.max_tokens,
        calibration=calibration.for_reranker(),
    )


@router.post("/candidates", dependencies=[TURN])
def candidates(request: CandidatesRequest, found: AdmittedSite, state: Shared) -> CandidatesReply:
    """The passages nearest to one or two vectors."""
    try:
        reply = find_candidates(state.store, state.assistant.corpus(found), request)
    except BadVectorError as error:
        raise HTTPException(
            409 if isinstance(error, WrongProfileError) else 422, str(error)
        ) from None
    if request.counted and state.for_visitors:
        with suppress(StoreError):
            state.store.counters.add(found, today(), "private")
    return reply
