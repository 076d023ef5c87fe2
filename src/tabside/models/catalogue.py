"""Looks up a model by its name in `catalogue.toml`, or by the folder that holds it."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeGuard, TypeVar

from tabside.errors import TabsideError
from tabside.models.adapters import ADAPTER_CARD, describe_adapter
from tabside.models.folders import describe, describe_file
from tabside.models.profiles import (
    EmbedderProfile,
    JudgeProfile,
    Profile,
    TunedProfile,
    WriterProfile,
)
from tabside.settings import STUDIO_TUNED

__all__ = [
    "EmbedderProfile",
    "JudgeProfile",
    "Profile",
    "TunedProfile",
    "WriterProfile",
    "builds",
    "embedder",
    "find",
    "judge",
    "profiles",
    "tuned",
    "writer",
]

P = TypeVar("P", bound=Profile)


_STUDIO_LANGUAGES = ("en", "es", "fr", "de", "el")
_STUDIO_ADAPTER = Path(__file__).parents[1] / "studio" / "adapter"


@cache
def profiles() -> tuple[Profile, ...]:
    """Every profile in the catalogue."""
    own = {"name": STUDIO_TUNED, "family": STUDIO_TUNED, "label": "Studio 135M", "tested": True}
    studio = describe_adapter(_STUDIO_ADAPTER, {p.name: p for p in _published()}.__getitem__)
    return (*_published(), studio.model_copy(update=own | {"languages": _STUDIO_LANGUAGES}))


@cache
def _published() -> tuple[Profile, ...]:
    jobs = tomllib.loads(files("tabside.models").joinpath("catalogue.toml").read_text("utf-8"))
    return tuple(
        kind(name=name, family=name, **fields)
        for kind in (EmbedderProfile, JudgeProfile, WriterProfile)
        for name, fields in jobs[kind.job].items()
    )


def embedder(name: str) -> EmbedderProfile:
    return _look_up(name, EmbedderProfile, "embedding model")


def judge(name: str) -> JudgeProfile:
    return _look_up(name, JudgeProfile, "judge")


def writer(name: str) -> WriterProfile:
    return _look_up(name, WriterProfile, "writer")


def tuned(name: str) -> TunedProfile:
    return _look_up(name, TunedProfile, "tuned model")


def builds(name: str) -> list[WriterProfile]:
    """A writer, and after it any build for a GPU without 16-bit floats."""
    if isinstance(profile := find(name), TunedProfile):
        return [profile]
    profile = writer(name)
    return [profile, *(builds(profile.without_f16) if profile.without_f16 else ())]


def find(name: str) -> Profile:
    """The profile of this name or folder, whatever its job."""
    return _look_up(name, Profile, "model")


def _look_up(name: str, kind: type[P], noun: str) -> P:
    def fits(profile: Profile) -> TypeGuard[P]:
        return kind in (Profile, type(profile))

    known = {profile.name: profile for profile in profiles() if fits(profile)}
    if name in known:
        return known[name]
    folder = Path(name).expanduser()
    profile: Profile | None = describe_file(name)
    if not profile and not (name and folder.is_dir()):
        raise TabsideError(f"Unknown {noun} {name!r}: use {', '.join(known)} or a model's folder.")
    if (folder / ADAPTER_CARD).is_file():
        profile = describe_adapter(folder.resolve(), find)
    profile = profile or describe(folder.resolve(), _published())
    if not fits(profile):
        raise TabsideError(f"{profile.name} is no {noun}: its model's job is to {profile.job}.")
    return profile
