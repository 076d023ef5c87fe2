"""Looks up a model by its name in `catalogue.toml`, or by the folder that holds it."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from tabside.errors import TabsideError
from tabside.models.folders import describe, describe_file
from tabside.models.profiles import EmbedderProfile, Profile, RerankerProfile, WriterProfile

__all__ = [
    "EmbedderProfile",
    "Profile",
    "RerankerProfile",
    "WriterProfile",
    "builds",
    "embedder",
    "find",
    "profiles",
    "reranker",
    "writer",
]

P = TypeVar("P", bound=Profile)


@cache
def profiles() -> tuple[Profile, ...]:
    """Every profile in the catalogue."""
    jobs = tomllib.loads(files("tabside.models").joinpath("catalogue.toml").read_text("utf-8"))
    return tuple(
        kind(name=name, family=name, **fields)
        for kind in (EmbedderProfile, RerankerProfile, WriterProfile)
        for name, fields in jobs[kind.job].items()
    )


def embedder(name: str) -> EmbedderProfile:
    return _look_up(name, EmbedderProfile, "embedding model")


def reranker(name: str) -> RerankerProfile:
    return _look_up(name, RerankerProfile, "reranker")


def writer(name: str) -> WriterProfile:
    return _look_up(name, WriterProfile, "writer")


def builds(name: str) -> list[WriterProfile]:
    """A writer, and after it any build for a GPU without 16-bit floats."""
    profile = writer(name)
    return [profile, *(builds(profile.without_f16) if profile.without_f16 else ())]


def find(name: str) -> Profile:
    """The profile of this name or folder, whatever its job."""
    return _look_up(name, Profile, "model")


def _look_up(name: str, kind: type[P], noun: str) -> P:
    known = {profile.name: profile for profile in profiles() if isinstance(profile, kind)}
    if name in known:
        return known[name]
    folder = Path(name).expanduser()
    profile: Profile | None = describe_file(name)
    if not profile and not (name and folder.is_dir()):
        raise TabsideError(f"Unknown {noun} {name!r}: use {', '.join(known)} or a model's folder.")
    profile = profile or describe(folder.resolve(), profiles())
    if not isinstance(profile, kind):
        raise TabsideError(f"{profile.name} is no {noun}: its model's job is to {profile.job}.")
    return profile
