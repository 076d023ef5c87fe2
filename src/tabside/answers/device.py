"""Search by vector alone, for a browser that keeps the question to itself and does the rest."""

from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from tabside.answers.candidates import Candidate, candidate
from tabside.answers.messages import Language, Place
from tabside.answers.retrieve import NEAREST_COUNT
from tabside.index.corpus import Corpus
from tabside.store.store import Store
from tabside.store.vectors import validate_vector
from tabside.text.terms import identifiers, terms, words

# This many of the nearest passages also bring the next passage of their page.
_NEXT_PASSAGE_FOR_TOP = 8


class CandidatesRequest(Place):
    # Reject unknown fields, so that a client that sends question text by mistake gets an error.
    model_config = ConfigDict(extra="forbid")

    profile: str = Field(max_length=100, description="The `profile` that /search-models gives")
    vectors: list[list[float]] = Field(min_length=1, max_length=2)
    lang: Language = None
    counted: bool = True


@dataclass(frozen=True)
class NearCandidate(Candidate):
    similarities: list[float]
    """Its cosine with each vector."""


class Statistics(BaseModel):
    """What keyword scoring needs to know of all the site's passages in one language."""

    passages: int
    mean_length: float
    weights: dict[str, float] = Field(description="The rarity of each word of the candidates")
    identifiers: dict[str, float] = Field(description="The same for names such as C++")


class CandidatesReply(BaseModel):
    candidates: list[NearCandidate]
    languages: dict[str, Statistics]


def find_candidates(store: Store, corpus: Corpus, request: CandidatesRequest) -> CandidatesReply:
    vectors = [validate_vector(values, request.profile, corpus.index) for values in request.vectors]
    scope = corpus.scope(request.lang or "", page=request.page, prefix=request.prefix)
    if not scope.languages:
        return CandidatesReply(candidates=[], languages={})
    nearest = [corpus.by_vector(vector, scope, NEAREST_COUNT) for vector in vectors]
    next_rows = [corpus.next_rows(rows[:_NEXT_PASSAGE_FOR_TOP]) for rows in nearest]
    rows = np.unique(np.concatenate(nearest + next_rows)).tolist()
    stored = dict(zip([corpus.ids[row] for row in rows], corpus.vectors.of(rows), strict=True))
    candidates = [
        NearCandidate(
            **vars(candidate(each)),
            similarities=[round(float(stored[each.id] @ v), 5) for v in vectors],
        )
        for each in store.passages.fetch([*stored])
    ]
    statistics = {lang: _statistics(corpus, lang, candidates) for lang in scope.languages}
    return CandidatesReply(candidates=candidates, languages=statistics)


def _statistics(corpus: Corpus, lang: str, candidates: list[NearCandidate]) -> Statistics:
    index = corpus.keywords[lang]
    text = " ".join(f"{each.context} {each.text}" for each in candidates if each.lang == lang)
    weights: dict[str, float] = {}
    for word in dict.fromkeys(words(text)):
        # The browser's stemmers differ a little from these, so it gets words, and stems them.
        stems = terms(word, lang)
        for key, stem in zip([word] if len(stems) == 1 else stems, stems, strict=True):
            weights[key] = round(index.weight(stem), 2)
    names = map(str.lower, identifiers(text))
    return Statistics(
        passages=len(index.rows),
        mean_length=index.mean_length,
        weights=weights,
        identifiers={name: round(index.weight(name), 2) for name in names},
    )
