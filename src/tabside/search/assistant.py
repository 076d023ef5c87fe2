"""Answers `search` and `ask` for any site in a store."""

from tabside.errors import TabsideError
from tabside.search import encoders, replies
from tabside.search.calibration import DEFAULT_THRESHOLD, for_embedder
from tabside.search.corpus import Corpora, Corpus
from tabside.search.inquiry import Inquiry
from tabside.search.language import question_language
from tabside.search.messages import (
    AskRequest,
    Question,
    QuestionVector,
    Reply,
    SearchReply,
    SearchRequest,
)
from tabside.search.query import Query, read_query
from tabside.store.sites import Site
from tabside.store.store import Store


class NotIndexedError(TabsideError):
    pass


class Assistant:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._corpora = Corpora(store)

    def corpus(self, site: Site, fresh: bool = False) -> Corpus:
        """Unless `fresh`, a large one may lack the newest passages. It never shows removed ones."""
        index = self._store.indexes.live(site.id)
        if index is None:
            raise NotIndexedError(f"The site {site.name!r} is not indexed yet")
        return self._corpora.current(index, fresh)

    def warm_up(self, site: Site) -> None:
        """Load the site's index and models, so that the first visitor does not wait for them."""
        if self._store.indexes.live(site.id):
            corpus = self.corpus(site)
            encoders.embedder_of(corpus.index)
            if "en" in corpus.keywords:
                encoders.reranker()

    def search(self, site: Site, request: SearchRequest) -> SearchReply:
        corpus, settings = self.corpus(site), site.settings
        inquiry = Inquiry(self._store, corpus, _query(request, corpus))
        hits = inquiry.search(
            request.limit or settings.passages,
            request.per_page or settings.per_page,
            request.rerank,
        )
        return SearchReply(passages=[replies.found_passage(*each) for each in hits])

    def ask(self, site: Site, request: AskRequest) -> Reply:
        corpus, settings = self.corpus(site), site.settings
        query = _query(request, corpus)
        threshold = DEFAULT_THRESHOLD if settings.threshold is None else settings.threshold
        inquiry = Inquiry(self._store, corpus, query)
        finding = inquiry.find(follow_up=query.leans)
        if finding.confidence < threshold and query.in_full and not query.leans:
            in_context = inquiry.find(follow_up=True)
            finding = in_context if in_context.confidence >= threshold else finding
        if finding.verdict and finding.confidence >= threshold:
            reply = replies.answered(finding.hits, finding.verdict, query.lang, request.evidence)
        else:
            reply = replies.not_found(
                finding.hits, finding.confidence, query.lang, settings.contact
            )
        reply.follow_up = finding.follow_up
        reply.form = replies.form_among(finding.hits)
        if request.vector:
            reply.vector = QuestionVector(
                embedding=corpus.index.weights,
                values=[round(value, 5) for value in inquiry.vector.tolist()],
                recall_above=for_embedder(encoders.embedder_of(corpus.index).profile).alike,
            )
        return reply


def _query(request: Question, corpus: Corpus) -> Query:
    earlier = [turn.question for turn in request.history]
    assumed = request.page_lang
    if earlier:
        assumed = question_language(earlier[-1], assumed, corpus)
    lang = request.lang or question_language(request.question, assumed, corpus)
    if request.rewritten and request.rewritten != request.question:
        return Query(request.question, lang, request.rewritten, leans=True)
    return read_query(request.question, earlier, lang)
