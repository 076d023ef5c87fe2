"""Answers `search` and `ask` for any site in a store."""

from collections import Counter

from tabside.errors import TabsideError
from tabside.search import encoders, retrieve
from tabside.search.corpus import Corpora, Corpus
from tabside.search.language import question_language
from tabside.search.links import section_link
from tabside.search.messages import (
    AskRequest,
    Evidence,
    FoundPassage,
    Question,
    Reply,
    ScoredSentence,
    SearchReply,
    SearchRequest,
    Source,
)
from tabside.store.sites import Site
from tabside.store.store import Store


class NotIndexedError(TabsideError):
    pass


class Assistant:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._corpora = Corpora(store)

    def corpus(self, site: Site) -> Corpus:
        index = self._store.indexes.live(site.id)
        if index is None:
            raise NotIndexedError(f"The site {site.name!r} is not indexed yet")
        return self._corpora.current(index)

    def warm_up(self, site: Site) -> None:
        """Load the site's index and models, so that the first visitor does not wait for them."""
        if self._store.indexes.live(site.id):
            self.ask(site, AskRequest(question="?"))

    def _hits(
        self, site: Site, q: Question, count: int, per_page: int
    ) -> tuple[str, list[retrieve.Hit]]:
        corpus = self.corpus(site)
        lang = q.lang or question_language(q.question, q.page_lang, corpus)
        languages = corpus.languages_for(lang)
        vector = retrieve.embed_question(q.question, encoders.embedder_of(corpus.index))
        fused = retrieve.fuse(
            (1, r) for r in retrieve.rankings(corpus, q.question, vector, languages)
        )
        hits = retrieve.fetch(self._store, corpus, fused, count, per_page)
        return lang, retrieve.rerank(q.question, hits) if languages == [lang] == ["en"] else hits

    def search(self, site: Site, request: SearchRequest) -> SearchReply:
        _, hits = self._hits(site, request, 8, 8)
        return SearchReply(
            passages=[
                FoundPassage(
                    url=section_link(h.located),
                    title=h.located.title,
                    section=h.located.passage.section,
                    text=h.located.passage.text,
                    score=h.fused,
                    lang=h.located.lang,
                )
                for h in hits[:4]
            ]
        )

    def ask(self, site: Site, request: AskRequest) -> Reply:
        lang, hits = self._hits(site, request, 8, 8)
        sources = [
            Source(
                url=section_link(h.located),
                title=h.located.title,
                section=h.located.passage.section,
                text=h.located.passage.text,
            )
            for h in hits
        ]
        if hits[0].relevance is not None and hits[0].relevance < -5:
            return Reply(
                status="not_found",
                text="Not found",
                lang=lang,
                nearest=sources[:3],
                contact=site.settings.contact,
            )
        p = hits[0].located.passage
        return Reply(
            status="answered",
            text=p.text[:400],
            lang=lang,
            sources=sources[:1],
            evidence=[
                Evidence(
                    url=sources[0].url,
                    title=sources[0].title,
                    section=p.section,
                    sentences=[
                        ScoredSentence(text=p.text[s.start : s.end], score=1) for s in p.sentences
                    ],
                )
            ],
        )
