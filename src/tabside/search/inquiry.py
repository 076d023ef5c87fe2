"""One question put to one site: its passages in order, and the verdict on them."""

import math
from dataclasses import dataclass
from functools import cache

from tabside.search import calibration, encoders, retrieve
from tabside.search.corpus import Corpus
from tabside.search.judge import Asked, Reading, Verdict, judge
from tabside.search.query import Query, keywords
from tabside.search.retrieve import Hit
from tabside.search.scorers import EmbeddingScorer, RerankerScorer, Scorer
from tabside.store.store import Store
from tabside.store.vectors import Vector
from tabside.text.terms import terms
from tabside.text.values import has_value

SHORTLIST = 8
# What the earlier questions' words count for, beside the last one's.
_EARLIER_TERM = 0.8
# What their rankings count for when the question may be on a new topic.
_EARLIER_RANKING = 0.5


@dataclass(frozen=True, slots=True)
class Finding:
    hits: list[Hit]
    verdict: Verdict | None
    follow_up: bool

    @property
    def confidence(self) -> float:
        return self.verdict.confidence if self.verdict else 0


class Inquiry:
    def __init__(self, store: Store, corpus: Corpus, query: Query) -> None:
        self._store, self._corpus, self._query = store, corpus, query
        self._languages = corpus.languages_for(query.lang)
        self._embedder = encoders.embedder_of(corpus.index)
        self._embed = cache(lambda text: retrieve.embed_question(text, self._embedder))
        self._reranks = self._languages == [query.lang] == ["en"]
        self._calibration = (
            calibration.for_reranker()
            if self._reranks
            else calibration.for_embedder(self._embedder.profile)
        )

    @property
    def vector(self) -> Vector:
        return self._embed(self._query.question)

    def search(self, count: int, per_page: int, rerank: bool) -> list[tuple[Hit, float]]:
        """Passages with falling scores: above 1 for those that were reranked."""
        query = self._query
        hits = self._hits(bool(query.in_full), max(count, SHORTLIST), per_page)
        ranked = [(hit, hit.fused) for hit in hits]
        if self._reranks and rerank:
            shortlist = self._shortlist(hits, self._scorer(query.leans), query.value(query.leans))
            ranked[:SHORTLIST] = [(hit, 1 + _squash(merit)) for hit, _, merit in shortlist]
        return ranked[:count]

    def find(self, follow_up: bool) -> Finding:
        """Read the best passages closely, for the question alone or as a follow-up."""
        scorer, read = self._scorer(follow_up), self._calibration.read
        hits = self._hits(follow_up, SHORTLIST, SHORTLIST)
        shortlist = self._shortlist(hits, scorer, self._query.value(follow_up))
        readings = [
            Reading(
                hit.located.passage.context,
                hit.located.lang,
                hit.located.passage.lines,
                hit.fused,
                score,
                scorer.lines(hit),
            )
            for hit, score, _ in shortlist[:read]
        ]
        if not readings or self._query.empty:
            return Finding([], None, follow_up)
        lang = readings[0].lang
        verdict = judge(
            readings,
            [score for _, score, _ in shortlist[read:]],
            self._asked(lang, follow_up),
            len(self._corpus.keywords[lang].rows),
            self._calibration,
        )
        return Finding([hit for hit, _, _ in shortlist], verdict, follow_up)

    def _hits(self, follow_up: bool, count: int, per_page: int) -> list[Hit]:
        if not self._languages:
            return []
        query = self._query
        weighted = self._rankings(query.question)
        if follow_up and query.leans:
            weighted += self._rankings(query.in_full)
        elif follow_up:
            # It may be a new topic, so earlier questions only reorder what its own words find.
            found = set(weighted[0][1])
            weighted += [
                (_EARLIER_RANKING * weight, [row for row in ranking if row in found])
                for weight, ranking in self._rankings(query.in_full)
            ]
        return retrieve.fetch(self._store, self._corpus, retrieve.fuse(weighted), count, per_page)

    def _rankings(self, text: str) -> list[tuple[float, list[int]]]:
        by_keywords, by_vector = retrieve.rankings(
            self._corpus, keywords(text, self._query.lang), self._embed(text), self._languages
        )
        # Across languages a shared word is an accident, and only the vectors carry meaning.
        vectors = 4.0 if self._translated else self._calibration.vectors
        return [(1.0, by_keywords), (vectors, by_vector)]

    @property
    def _translated(self) -> bool:
        return self._query.lang not in self._languages and not self._embedder.profile.languages

    def _scorer(self, follow_up: bool) -> Scorer:
        wordings = self._query.wordings(follow_up)
        if self._reranks:
            return RerankerScorer(wordings)
        return EmbeddingScorer([*map(self._embed, wordings)], self._embedder, self._corpus)

    def _shortlist(
        self, hits: list[Hit], scorer: Scorer, value: str | None
    ) -> list[tuple[Hit, float, float]]:
        """The first few with the model's score and their merit, best first."""
        head, order = hits[:SHORTLIST], self._calibration.order
        scored = [
            (
                hit,
                score,
                order.passage * score
                + order.fused * hit.fused
                + order.value * has_value(hit.located.passage.text, value),
            )
            for hit, score in zip(head, scorer.passages(head) if head else [], strict=True)
        ]
        return sorted(scored, key=lambda each: -each[2])

    def _asked(self, lang: str, follow_up: bool) -> Asked:
        query, weight = self._query, self._corpus.keywords[lang].weight
        earlier = terms(keywords(query.in_full, query.lang), lang) if follow_up else []
        latest = {term: weight(term) for term in terms(keywords(query.question, query.lang), lang)}
        weights = {term: _EARLIER_TERM * weight(term) for term in earlier} | latest
        # The one word of "And its weight?" may well be a paraphrase, so it need not be found.
        same_topic = not follow_up or (query.leans and len(latest) < 2)
        return Asked(
            weights,
            own={} if same_topic else latest,
            length=len(latest if query.leans and latest else weights),
            value=query.value(follow_up),
            only_value=query.only_value,
            translated=self._translated,
        )


def _squash(merit: float) -> float:
    return 1 / (1 + math.exp(-merit / 4))
