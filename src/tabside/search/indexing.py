"""Brings a site's index up to date with a source.

A run reads pages, cuts the changed ones into passages, then embeds what has no vector. Each step
finds its work in the store, so a run that was cut short is finished by the next.
"""

import time
from dataclasses import dataclass, field

from tabside.errors import TabsideError
from tabside.search import encoders
from tabside.sources.read import read
from tabside.sources.source import Failed, Skipped
from tabside.store.indexes import Index
from tabside.store.pages import content_hash
from tabside.store.sites import Site, Source
from tabside.store.store import Store
from tabside.text.chunk import TooLongError, chunk
from tabside.text.document import Document

_ENGLISH_PROFILE, _MULTILINGUAL_PROFILE = "e5-small-en", "e5-base"
# A few stray pages in other languages do not make a site multilingual.
_ENGLISH_SHARE = 0.95
# During a long crawl, what has been read becomes searchable this often.
_PUBLISH_SECONDS = 30
_EMBED_BATCH = 48


@dataclass
class Report:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    embedded: int = 0
    profile: str = ""
    skipped: list[Skipped] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)

    @property
    def pages(self) -> int:
        return self.added + self.changed + self.unchanged


class Watcher:
    """Is told how a run is going. Raising from a method stops the run and loses nothing."""

    def status(self, text: str) -> None: ...
    def searchable(self, report: Report) -> None: ...
    def embedded(self, done: int, total: int) -> None: ...


class Indexer:
    def __init__(
        self, store: Store, site: Site, profile: str | None = None, watcher: Watcher | None = None
    ) -> None:
        self._store = store
        self._site = site
        self._profile = profile
        self._watcher = watcher or Watcher()
        self._report = Report()

    def run(self, sources: list[Source]) -> Report:
        with self._store.sole_indexer(self._site):
            for source in sources:
                self._read(source)
            index = self._publish()
            self._watcher.searchable(self._report)
            self._embed(index)
            self._store.vectors.remove_unused(index)
            self._store.indexes.make_live(index)
        return self._report

    def _read(self, source: Source) -> None:
        pages, report = self._store.pages, self._report
        known = pages.versions(self._site, source.location)
        gone = dict(known)
        before, first_problem, published_at = report.pages, None, time.monotonic()
        for outcome in read(source.location, source.options, known.keys()):
            match outcome:
                case Document():
                    if report.pages == before:
                        source = self._store.sites.save_source(self._site, source)
                    gone.pop(outcome.url, None)
                    earlier = known.get(outcome.url)
                    if earlier and earlier.hash == content_hash(outcome):
                        report.unchanged += 1
                    else:
                        known[outcome.url] = pages.save(source, outcome, earlier)
                        report.changed += bool(earlier)
                        report.added += not earlier
                case Failed():
                    gone.pop(outcome.url, None)
                    report.failed.append(outcome)
                case Skipped():
                    report.skipped.append(outcome)
            if not isinstance(outcome, Document):
                first_problem = first_problem or outcome
            self._watcher.status(f"Reading page {report.pages}")
            if report.pages and time.monotonic() - published_at > _PUBLISH_SECONDS:
                self._publish()
                published_at = time.monotonic()
        if report.pages == before:
            why = f" ({first_problem.url}: {first_problem.reason})" if first_problem else ""
            kept = "; the index is unchanged" if known else ""
            raise TabsideError(f"Found no page to index in {source.location}{why}{kept}")
        pages.remove(source, gone.values())
        report.removed += len(gone)

    def _publish(self) -> Index:
        """Make all text that has been read searchable by keyword."""
        store, status = self._store, self._watcher.status
        profile, chosen = self._choose_profile()
        embedder = encoders.embedder(profile, status)
        if "en" in store.pages.languages(self._site):
            encoders.reranker(status)
        self._report.profile = embedder.profile.name
        index = store.indexes.ensure(
            self._site.id, embedder.profile.name, embedder.artifact.id, embedder.dimensions, chosen
        )
        stale = store.passages.stale_pages(index)
        for number, page in enumerate(stale, 1):
            status(f"Splitting page {number} of {len(stale)}")
            document = store.pages.document(page)
            try:
                store.passages.replace(index, page, document.lang, chunk(document, embedder))
            except TooLongError as error:
                self._report.failed.append(Failed(document.url, str(error)))
        # An index with vectors keeps answering until its successor has all of its own.
        live = store.indexes.live(self._site.id)
        if not (live and live.vector_revision):
            store.indexes.make_live(index)
        return index

    def _choose_profile(self) -> tuple[str, bool]:
        """The embedding profile, and whether the owner named it."""
        if self._profile:
            return self._profile, True
        index = self._store.indexes.newest(self._site.id)
        if index and (index.chosen or index.vector_revision):
            return index.profile, index.chosen
        languages = self._store.pages.languages(self._site)
        english = languages["en"] >= _ENGLISH_SHARE * languages.total()
        return _ENGLISH_PROFILE if english else _MULTILINGUAL_PROFILE, False

    def _embed(self, index: Index) -> None:
        embedder, vectors = encoders.embedder_of(index), self._store.vectors
        pending = vectors.pending(index)
        for start in range(0, len(pending), _EMBED_BATCH):
            self._watcher.embedded(start, len(pending))
            if texts := vectors.texts(pending[start : start + _EMBED_BATCH]):
                batch = embedder.embed_passages(list(texts.values()))
                vectors.add(index, embedder.artifact.id, dict(zip(texts, batch, strict=True)))
                self._report.embedded += len(texts)
        self._watcher.embedded(len(pending), len(pending))
