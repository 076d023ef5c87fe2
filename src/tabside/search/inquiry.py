"""One question put to one site: its passages in order, and the verdict on them."""

from dataclasses import dataclass
from functools import cache

from tabside.search import encoders, retrieve
from tabside.search.corpus import Corpus
from tabside.search.judge import READ, Reading, Verdict, judge
from tabside.search.query import Query
from tabside.search.retrieve import Hit
from tabside.search.scorers import EmbeddingScorer, RerankerScorer, Scorer
from tabside.store.store import Store
from tabside.text.terms import terms

RERANKED = 8
K = {"fusion": 4.0, "earlier": 0.3, "loose": 0.5, "alone": 1.0}


@dataclass(frozen=True, slots=True)
class Finding:
    hits: list[Hit]
    verdict: Verdict | None

    @property
    def confidence(self) -> float:
        return self.verdict.confidence if self.verdict else 0


class Inquiry:
    def __init__(self, store: Store, corpus: Corpus, query: Query) -> None:
        self._store, self._corpus, self._query = store, corpus, query
        self._languages = corpus.languages_for(query.lang)
        self._embedder = encoders.embedder_of(corpus.index)
        self._vector = cache(lambda text: retrieve.embed_question(text, self._embedder))

    def search(self, count: int, per_page: int) -> list[Hit]:
        wordings = self._wordings(follow_up=self._query.leans)
        hits = self._hits(bool(self._query.in_full), max(count, RERANKED), per_page)
        scorer = self._scorer(wordings)
        return (
            [hit for hit, _ in _ranked(hits, scorer)] + hits[RERANKED:] if scorer.reranks else hits
        )[:count]

    def find(self, follow_up: bool) -> Finding:
        """Read the best passages closely, for the question alone or as a follow-up."""
        scorer = self._scorer(self._wordings(follow_up))
        ranked = _ranked(self._hits(follow_up, RERANKED, RERANKED), scorer)
        readings = [
            Reading(
                hit.located.passage.context,
                hit.located.lang,
                hit.located.passage.lines,
                hit.fused,
                score,
                scorer.lines(hit),
            )
            for hit, score in ranked[:READ]
        ]
        if not readings:
            return Finding([], None)
        lang = readings[0].lang
        verdict = judge(
            readings,
            [score for _, score in ranked[READ:]],
            self._term_weights(lang, follow_up),
            len(self._corpus.keywords[lang].rows),
            scorer.calibration,
        )
        return Finding([hit for hit, _ in ranked], verdict)

    def _wordings(self, follow_up: bool) -> list[str]:
        query = self._query
        if not follow_up:
            return [query.question]
        return (
            [query.question, query.in_full]
            if terms(query.question, query.lang)
            else [query.in_full]
        )

    def _hits(self, follow_up: bool, count: int, per_page: int) -> list[Hit]:
        if not self._languages:
            return []
        query = self._query
        own = self._rankings(query.question)
        weighted = [(K["alone"] if query.leans else 1.0, ranking) for ranking in own]
        if follow_up and query.leans:
            weighted += [(1.0, ranking) for ranking in self._rankings(query.in_full)]
        elif follow_up:
            # It may be a new topic, so earlier questions only reorder what its own words find.
            found = set(own[0])
            for ranking in self._rankings(query.in_full):
                weighted.append((K["loose"], [row for row in ranking if row in found]))
        return retrieve.fetch(self._store, self._corpus, retrieve.fuse(weighted), count, per_page)

    def _rankings(self, text: str) -> list[list[int]]:
        return retrieve.rankings(self._corpus, text, self._vector(text), self._languages)

    def _scorer(self, wordings: list[str]) -> Scorer:
        if self._languages == [self._query.lang] == ["en"]:
            return RerankerScorer(wordings)
        return EmbeddingScorer([self._vector(w) for w in wordings], self._embedder, self._corpus)

    def _term_weights(self, lang: str, follow_up: bool) -> dict[str, float]:
        weight = self._corpus.keywords[lang].weight
        earlier = terms(self._query.in_full, lang) if follow_up else []
        weights = {term: K["earlier"] * weight(term) for term in earlier}
        return weights | {term: weight(term) for term in terms(self._query.question, lang)}


def _ranked(hits: list[Hit], scorer: Scorer) -> list[tuple[Hit, float]]:
    """The first few with their scores, in the order that the reranker and the fusion agree on."""
    head = hits[:RERANKED]
    scored = list(zip(head, scorer.passages(head) if head else [], strict=True))
    if scorer.reranks:
        scored.sort(key=lambda pair: -pair[1] - K["fusion"] * pair[0].fused)
    return scored
