"""The encoders in memory: one copy of each for all sites and threads."""

import threading
from collections.abc import Callable
from functools import cache

from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.encoders import Embedder, Reranker
from tabside.models.library import prepare
from tabside.store.indexes import Index

RERANKER = "minilm-rerank"

_loading = threading.Lock()
_embedder = cache(lambda name: Embedder(catalogue.embedder(name)))
_reranker = cache(lambda: Reranker(catalogue.reranker(RERANKER)))


def embedder(name: str, on_progress: Callable[[str], None] | None = None) -> Embedder:
    if on_progress:
        prepare(catalogue.embedder(name), on_progress)
    with _loading:
        return _embedder(name)


def embedder_of(index: Index) -> Embedder:
    model = embedder(index.profile)
    if model.artifact.id != index.weights:
        raise TabsideError(
            f"The weights of {index.profile} have changed since indexing. Run: tabside index"
        )
    return model


def reranker(on_progress: Callable[[str], None] | None = None) -> Reranker:
    if on_progress:
        prepare(catalogue.reranker(RERANKER), on_progress)
    with _loading:
        return _reranker()
