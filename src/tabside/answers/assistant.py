"""Answers `search` and `ask` for any site in a store."""

import math

from tabside.answers.judge import judge
from tabside.answers.messages import (
    AskRequest,
    FoundPassage,
    QuestionVector,
    Reply,
    SearchReply,
    SearchRequest,
)
from tabside.answers.reply import evidence, reply, source_of
from tabside.answers.retrieve import POOL_SIZE, embed_questions, retrieve
from tabside.answers.understand import understand
from tabside.errors import TabsideError
from tabside.index import encoders
from tabside.index.corpus import Corpus, CorpusCache
from tabside.models.encoders import Embedder
from tabside.models.judge import Judge
from tabside.store.database import StoreError
from tabside.store.sites import Site
from tabside.store.store import Store

_HEALTH_SAMPLE_SIZE = 16
# Keeps the scores of confident passages from all rounding to 2. It does not change their order.
_SCORE_TEMPERATURE = 4


class NotIndexedError(TabsideError):
    pass


class Assistant:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._corpora = CorpusCache(store)
        self._failed_sites: set[int] = set()

    def corpus(self, site: Site, fresh: bool = False) -> Corpus:
        """The live corpus. Unless `fresh`, a large one may lack the newest passages.

        Removed passages never reach a reply, since passages are fetched from the store by id.
        """
        index = self._store.indexes.live(site.id)
        if index is None:
            raise NotIndexedError(f"The site {site.name!r} is not indexed yet")
        return self._corpora.current(index, fresh)

    def warm_up(self, site: Site) -> None:
        """Load the site's index and models, so that the first visitor does not wait for them."""
        if self._store.indexes.live(site.id):
            self._loaded(site)

    def _loaded(self, site: Site) -> tuple[Corpus, Embedder, Judge]:
        corpus = self.corpus(site)
        embedder = encoders.embedder_of(corpus.index)
        return corpus, embedder, encoders.judge_for(embedder.profile)

    def problem(self, site: Site) -> str:
        """Why the site cannot answer, or "" if it can. Having no index is not a failure."""
        try:
            ids = self._loaded(site)[0].ids if self._store.indexes.live(site.id) else []
            # Only some rows may be damaged, so after a failure all are read.
            ids = (
                ids
                if site.id in self._failed_sites
                else ids[:: len(ids) // _HEALTH_SAMPLE_SIZE + 1]
            )
            for start in range(0, len(ids), _HEALTH_SAMPLE_SIZE):
                self._store.passages.fetch(ids[start : start + _HEALTH_SAMPLE_SIZE])
        except TabsideError as error:
            return str(error)
        self._failed_sites.discard(site.id)
        return ""

    def search(self, site: Site, request: SearchRequest) -> SearchReply:
        """The best passages first. Those that the judge reranked have scores above 1."""
        (corpus, embedder, model), settings = self._loaded(site), site.settings
        query = understand(request, model, [*corpus.keywords])
        vectors = embed_questions(query.wordings, embedder)
        count, per_page = request.limit or settings.passages, request.per_page or settings.per_page
        hits = retrieve(
            self._store, corpus, query, vectors, request, max(count, POOL_SIZE), per_page
        )

        scores = {hit.passage.id: hit.fused for hit in hits}
        if request.rerank:
            ranked = judge(query, hits, model).ranked
            scores |= {
                each.passage.id: 1 + 1 / (1 + math.exp(-each.log_odds / _SCORE_TEMPERATURE))
                for each in ranked
            }
        passages = sorted((hit.passage for hit in hits), key=lambda each: -scores[each.id])
        return SearchReply(
            passages=[
                FoundPassage(**vars(source_of(p)), score=round(scores[p.id], 4), lang=p.lang)
                for p in passages[:count]
            ]
        )

    def ask(self, site: Site, request: AskRequest) -> Reply:
        (corpus, embedder, model), settings = self._loaded(site), site.settings
        query = understand(request, model, [*corpus.keywords])
        vectors = embed_questions(query.wordings, embedder)
        try:
            ranking = judge(query, retrieve(self._store, corpus, query, vectors, request), model)
        except StoreError:
            self._failed_sites.add(site.id)
            raise
        response = reply(query, ranking, settings.effective_threshold, settings.contact)
        if request.evidence and response.intent == "question":
            response.evidence = evidence(ranking)
        if request.vector:
            response.vector = QuestionVector(
                embedding=corpus.index.weights,
                values=[round(value, 5) for value in vectors[0].tolist()],
                recall_above=embedder.profile.similarity_threshold,
            )
        return response
