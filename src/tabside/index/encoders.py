"""The encoders in memory: one copy of each for all sites and threads."""

import threading
from collections.abc import Callable
from functools import cache

from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.encoders import Embedder
from tabside.models.judge import Judge
from tabside.models.library import prepare
from tabside.models.profiles import EmbedderProfile
from tabside.models.verifier import Verifier
from tabside.store.indexes import Index

_loading = threading.Lock()
_embedder = cache(lambda name: Embedder(catalogue.embedder(name)))
_judge = cache(lambda name: Judge(catalogue.judge(name)))
_verifier = cache(lambda: Verifier(catalogue.verifier(catalogue.VERIFIER)))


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


def judge_for(profile: EmbedderProfile, on_progress: Callable[[str], None] | None = None) -> Judge:
    """The judge that reads the languages which this embedder does."""
    name = "judge-en" if profile.languages == ("en",) else "judge-multi"
    if on_progress:
        prepare(catalogue.judge(name), on_progress)
    with _loading:
        return _judge(name)


def verifier() -> Verifier:
    with _loading:
        return _verifier()
