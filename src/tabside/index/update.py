"""Indexes a small change at once, without a job."""

from tabside.index import encoders, steps
from tabside.store.sites import Site
from tabside.store.store import Store

# More than this is left to the site's job, so that no request waits long.
_PAGES_AT_ONCE, _PASSAGES_AT_ONCE = 20, 48


def index_changes(store: Store, site: Site) -> bool:
    """Returns False if work is left that needs an indexing job."""
    indexes = store.indexes.all(site.id)
    for index in indexes:
        if len(stale := store.passages.stale_pages(index)) > _PAGES_AT_ONCE:
            return False
        if not stale:
            continue
        embedder = encoders.embedder_of(index)
        for page in stale:
            steps.split(store, index, page, embedder)
        pending = store.vectors.pending(index, [page.id for page in stale])
        if len(pending) > _PASSAGES_AT_ONCE:
            return False
        steps.embed(store, index, pending, embedder)
    return any(index.live for index in indexes)
