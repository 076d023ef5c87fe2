"""Brings a site's index up to date with a source.

A run reads pages, cuts the changed ones into passages, then embeds what has no vector. Each step
finds its work in the store, so a run that was cut short is finished by the next.
"""

import time
from collections.abc import Iterator

from tabside.content.chunk import TooLongError
from tabside.content.extract.page import UNPUBLISHED_REASONS
from tabside.content.sources.read import read
from tabside.content.sources.source import Failed, ReadResult, Skipped, Unchanged
from tabside.errors import TabsideError
from tabside.index import encoders, steps
from tabside.index.profiles import choose_embedder, choose_writers, unsupported_language_warning
from tabside.index.report import IndexProgress, IndexReport
from tabside.models.encoders import Embedder
from tabside.store.indexes import Index
from tabside.store.pages import content_hash
from tabside.store.sites import Site
from tabside.store.sources import ContentSource
from tabside.store.store import Store
from tabside.text.document import Document

# During a long crawl, what has been read becomes searchable this often.
_PUBLISH_SECONDS = 30
_EMBED_BATCH = 48


class SourceError(TabsideError):
    """A source could not be read at all."""


class Indexer:
    def __init__(
        self,
        store: Store,
        site: Site,
        profile: str | None = None,
        progress: IndexProgress | None = None,
    ) -> None:
        self._store = store
        self._site = site
        self._profile = profile
        self._progress = progress or IndexProgress()
        self._report = IndexReport()

    def run(self, sources: list[ContentSource]) -> IndexReport:
        with self._store.sole_indexer(self._site):
            report = self.run_with_lock_held(sources)
        stored = {each.location for each in self._store.sites.sources(self._site) if each.is_synced}
        if stored <= {source.location for source in sources}:
            self._store.jobs.note_sync(self._site)
        return report

    def run_with_lock_held(self, sources: list[ContentSource]) -> IndexReport:
        """Like `run`, for a caller that is already inside `Store.sole_indexer`."""
        synced, errors = [source for source in sources if source.is_synced], []
        for source in synced:
            try:
                self._read(source)
            except SourceError as error:
                errors.append(error)
                self._report.failed.append(Failed(source.location, str(error)))
        for source in sources:
            if source.kind == "uploads":
                steps.read_uploads_again(self._store, self._site, source)
        # One source that is down does not hold back the others.
        if errors and len(errors) == len(synced):
            raise errors[0]
        if not self._store.pages.by_source(self._site) and not self._store.indexes.all(
            self._site.id
        ):
            return self._report
        index = self._publish()
        self._progress.searchable(self._report)
        self._embed(index)
        self._store.vectors.remove_unused(index)
        self._store.indexes.make_live(index)
        if warning := unsupported_language_warning(self._store, self._site, index.profile):
            self._report.notices.append(warning)
        return self._report

    def _read(self, source: ContentSource) -> None:
        pages, report = self._store.pages, self._report
        known = pages.versions(self._site, source.location)
        gone, unpublished = dict(known), set[str]()
        pages_before, first_problem, published_at = report.pages, None, time.monotonic()
        for outcome in self._outcomes(source):
            match outcome:
                case Unchanged():
                    gone.pop(outcome.url, None)
                    report.unchanged += 1
                case Document():
                    if report.pages == pages_before:
                        source = self._store.sites.save_source(self._site, source)
                    gone.pop(outcome.url, None)
                    report.skipped += [
                        Skipped(f"{outcome.url}#page={number}", "scanned page without text")
                        for number in outcome.scanned
                    ]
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
                    if outcome.reason in UNPUBLISHED_REASONS:
                        unpublished.add(outcome.url)
            if isinstance(outcome, Failed | Skipped):
                first_problem = first_problem or outcome
            self._progress.status(f"Reading page {report.pages}")
            if report.pages and time.monotonic() - published_at > _PUBLISH_SECONDS:
                self._publish()
                published_at = time.monotonic()
        if report.pages == pages_before:
            # No page was read, so the source may be broken. Remove only the pages that their author
            # has unpublished.
            gone = {url: page for url, page in gone.items() if url in unpublished}
        if report.pages == pages_before and not gone:
            why = f" ({first_problem.url}: {first_problem.reason})" if first_problem else ""
            kept = "; the index is unchanged" if known else ""
            raise SourceError(f"Found no page to index in {source.location}{why}{kept}")
        # Keep the row of a page that the owner withdrew, so it stays withdrawn if it returns.
        removed = [page for page in gone.values() if page.published]
        pages.remove(source, removed)
        report.removed += len(removed)

    def _outcomes(self, source: ContentSource) -> Iterator[ReadResult]:
        stamps = self._store.pages.stamps(self._site, source.location)
        try:
            for outcome in read(source.location, source.options, stamps, source.base_url):
                other = isinstance(outcome, Document) and not self._site.settings.covers(
                    outcome.lang
                )
                yield Skipped(outcome.url, "not in the site's languages") if other else outcome
        except TabsideError as error:
            raise SourceError(str(error)) from None

    def _publish(self) -> Index:
        """Make all text that has been read searchable by keyword."""
        store, status = self._store, self._progress.status
        embedder, chosen = self._load_embedder()
        self._report.profile = embedder.profile.name
        choose_writers(store, self._site)
        index = store.indexes.ensure(
            self._site.id, embedder.profile.name, embedder.artifact.id, embedder.dimensions, chosen
        )
        stale = store.passages.stale_pages(index)
        for number, page in enumerate(stale, 1):
            status(f"Splitting page {number} of {len(stale)}")
            try:
                steps.split(store, index, page, embedder)
            except TooLongError as error:
                if document := store.pages.document(page):
                    self._report.failed.append(Failed(document.url, str(error)))
        # An index with vectors keeps answering until its successor has all of its own.
        live = store.indexes.live(self._site.id)
        if not (live and live.vector_revision):
            store.indexes.make_live(index)
        return index

    def _load_embedder(self) -> tuple[Embedder, bool]:
        """The embedder, and whether the owner named it."""
        store, site, status = self._store, self._site, self._progress.status
        profile, chosen = (self._profile, True) if self._profile else choose_embedder(store, site)
        try:
            embedder = encoders.embedder(profile, status)
            encoders.judge_for(embedder.profile, status)
        except TabsideError as error:
            live = store.indexes.live(site.id)
            if chosen or not live or live.profile == profile:
                raise
            # An automatically chosen model failed to load, so keep the current one.
            self._report.notices[:] = [str(error)]
            return encoders.embedder(live.profile, status), False
        return embedder, chosen

    def _embed(self, index: Index) -> None:
        embedder, vectors = encoders.embedder_of(index), self._store.vectors
        pending = vectors.pending(index)
        for start in range(0, len(pending), _EMBED_BATCH):
            self._progress.embedded(start, len(pending))
            batch = pending[start : start + _EMBED_BATCH]
            self._report.embedded += steps.embed(self._store, index, batch, embedder)
        self._progress.embedded(len(pending), len(pending))
