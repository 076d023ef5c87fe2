"""Looks up a model by its name in `catalogue.toml`, or by the folder that holds it."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeGuard, TypeVar

from tabside.errors import TabsideError
from tabside.models.adapters import ADAPTER_CARD, ADAPTER_WEIGHTS, LORA_SCALE, describe_adapter
from tabside.models.folders import describe, describe_file
from tabside.models.profiles import (
    TAUGHT,
    EmbedderProfile,
    JudgeProfile,
    Profile,
    TunedProfile,
    VerifierProfile,
    WriterProfile,
)
from tabside.settings import ANSWER_WRITER, STUDIO_TUNED

__all__ = [
    "EmbedderProfile",
    "JudgeProfile",
    "Profile",
    "TunedProfile",
    "WriterProfile",
    "builds",
    "downloads",
    "embedder",
    "find",
    "judge",
    "profiles",
    "tuned",
    "verifier",
    "with_verifier",
    "writer",
]

P = TypeVar("P", bound=Profile)


_STUDIO_LANGUAGES = ("en", "es", "fr", "de", "el")
_STUDIO_ADAPTER = Path(__file__).parents[1] / "studio" / "adapter"
ANSWER_WRITER_BASE, VERIFIER = "smollm2-360m", "verifier-en"
_ANSWER_WRITER = {
    "name": ANSWER_WRITER,
    "family": ANSWER_WRITER,
    "label": "Answers 360M",
    "megabytes": 293,
    "quantisation": "mixed",
    "adapter": TAUGHT / ANSWER_WRITER / ADAPTER_WEIGHTS,
    "scale": LORA_SCALE,
    "verifier": VERIFIER,
}


@cache
def profiles() -> tuple[Profile, ...]:
    """Every profile in the catalogue."""
    published = {profile.name: profile for profile in _published()}
    own = {"name": STUDIO_TUNED, "family": STUDIO_TUNED, "label": "Studio 135M", "tested": True}
    studio = describe_adapter(_STUDIO_ADAPTER, published.__getitem__)
    return (
        *_published(),
        published[ANSWER_WRITER_BASE].model_copy(update=_ANSWER_WRITER),
        studio.model_copy(update=own | {"languages": _STUDIO_LANGUAGES}),
    )


@cache
def _published() -> tuple[Profile, ...]:
    jobs = tomllib.loads(files("tabside.models").joinpath("catalogue.toml").read_text("utf-8"))
    return tuple(
        kind(name=name, family=name, **fields)
        for kind in (EmbedderProfile, JudgeProfile, VerifierProfile, WriterProfile)
        for name, fields in jobs[kind.job].items()
    )


def embedder(name: str) -> EmbedderProfile:
    return _look_up(name, EmbedderProfile, "embedding model")


def judge(name: str) -> JudgeProfile:
    return _look_up(name, JudgeProfile, "judge")


def verifier(name: str) -> VerifierProfile:
    return _look_up(name, VerifierProfile, "verifier")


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


def with_verifier(profile: Profile) -> list[Profile]:
    """A model, and after it any verifier that it needs."""
    name = profile.verifier if isinstance(profile, WriterProfile) else None
    return [profile, verifier(name)] if name else [profile]


def downloads(name: str) -> list[Profile]:
    """All that must be prepared before a writer, or a verifier alone, can be offered."""
    if isinstance(profile := find(name), VerifierProfile):
        return [profile]
    return [each for build in builds(name) for each in with_verifier(build)]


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
