"""The route that finds candidate passages from vectors, for `privacy = device`."""

from contextlib import suppress

from fastapi import APIRouter, HTTPException

from tabside.answers.context import today
from tabside.answers.device import CandidatesReply, CandidatesRequest, find_candidates
from tabside.answers.rooted import with_root
from tabside.routing.access import AllowedSite
from tabside.routing.search_limiter import LIMIT_SEARCHES
from tabside.routing.state import StateDep
from tabside.store.database import StoreError
from tabside.store.vectors import BadVectorError, WrongProfileError

router = APIRouter(prefix="/api/v1/sites/{site}")


@router.post("/candidates", dependencies=[LIMIT_SEARCHES])
def candidates(request: CandidatesRequest, site: AllowedSite, state: StateDep) -> CandidatesReply:
    """The passages nearest to one or two vectors."""
    try:
        reply = find_candidates(state.store, state.assistant.corpus(site), request)
    except BadVectorError as error:
        raise HTTPException(
            409 if isinstance(error, WrongProfileError) else 422, str(error)
        ) from None
    if request.counted and state.for_visitors:
        with suppress(StoreError):
            state.store.counters.add(site, today(), "private")
    return with_root(reply, state.root)
