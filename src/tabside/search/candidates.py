"""Search by vector alone, for a browser that keeps the question to itself and does the rest."""

from itertools import chain

from pydantic import BaseModel, ConfigDict, Field

from tabside.search import retrieve
from tabside.search.corpus import Corpus
from tabside.search.links import section_link
from tabside.search.messages import Language
from tabside.store.store import Store
from tabside.store.vectors import checked
from tabside.text.passage import Line
from tabside.text.terms import terms, words

CANDIDATES = 48


class CandidatesRequest(BaseModel):
    # A client that sends a question by mistake should find out.
    model_config = ConfigDict(extra="forbid")

    profile: str = Field(max_length=100, description="The `profile` that /search-models gives")
    vectors: list[list[float]] = Field(min_length=1, max_length=2)
    lang: Language = None
    counted: bool = True


class Candidate(BaseModel):
    url: str
    title: str
    section: str
    context: str
    lang: str
    lines: list[Line]
    form: int | None
    similarities: list[float] = Field(description="Its cosine with each vector")


class Statistics(BaseModel):
    """What keyword scoring needs to know of all the site's passages in one language."""

    passages: int
    mean_length: float
    weights: dict[str, float] = Field(description="The rarity of each word of the candidates")


class CandidatesReply(BaseModel):
    candidates: list[Candidate]
    languages: dict[str, Statistics]


def find_candidates(store: Store, corpus: Corpus, request: CandidatesRequest) -> CandidatesReply:
    vectors = [checked(values, request.profile, corpus.index) for values in request.vectors]
    languages = corpus.languages_for(request.lang or "")
    if not languages:
        return CandidatesReply(candidates=[], languages={})
    rankings = [(1.0, corpus.by_vector(v, languages, 4 * CANDIDATES).tolist()) for v in vectors]
    hits = retrieve.fetch(store, corpus, retrieve.fuse(rankings), CANDIDATES, CANDIDATES)
    candidates = [
        Candidate(
            url=section_link(hit.located),
            title=hit.located.title,
            section=hit.located.passage.section,
            context=hit.located.passage.context,
            lang=hit.located.lang,
            lines=hit.located.passage.lines,
            form=hit.located.form,
            similarities=[round(float(own @ v), 4) for v in vectors],
        )
        for hit, own in zip(hits, corpus.vectors.of([hit.row for hit in hits]), strict=True)
    ]
    statistics = {lang: _statistics(corpus, lang, candidates) for lang in languages}
    return CandidatesReply(candidates=candidates, languages=statistics)


def _statistics(corpus: Corpus, lang: str, candidates: list[Candidate]) -> Statistics:
    index = corpus.keywords[lang]
    texts = chain.from_iterable(
        [each.context, *(line.text for line in each.lines)]
        for each in candidates
        if each.lang == lang
    )
    weights: dict[str, float] = {}
    for word in dict.fromkeys(words(" ".join(texts))):
        # The browser's stemmers differ a little from these, so it gets words, and stems them.
        stems = terms(word, lang)
        for key, stem in zip([word] if len(stems) == 1 else stems, stems, strict=True):
            weights[key] = round(index.weight(stem), 2)
    return Statistics(passages=len(index.rows), mean_length=index.mean_length, weights=weights)
