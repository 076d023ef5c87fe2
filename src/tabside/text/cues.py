"""Words by which a sentence leans on the one before it."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from tabside.text.terms import words


@cache
def _cues() -> dict[str, Any]:
    cues: dict[str, Any] = json.loads(files("tabside.text").joinpath("cues.json").read_bytes())
    return cues


def continues(text: str, lang: str) -> bool:
    """Whether it opens like "And on Sundays?"."""
    said = words(text)
    openings = map(words, _cues().get(lang, {}).get("continues", ()))
    return any(said[: len(opening)] == opening for opening in openings)


def refers_back(text: str, lang: str, within: int | None = None) -> bool:
    """Whether one of its first `within` words is like "it" or "those"."""
    return not set(words(_cues().get(lang, {}).get("refers", ""))).isdisjoint(words(text)[:within])
