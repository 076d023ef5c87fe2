"""The kind of value that a question asks for, such as a price, and whether a text has one."""

import json
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import regex

from tabside.text.terms import fold, words


@cache
def _kinds() -> dict[str, Any]:
    kinds: dict[str, Any] = json.loads(files("tabside.text").joinpath("values.json").read_bytes())
    return kinds


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


@lru_cache(maxsize=64)
def _phrases(lang: str) -> list[tuple[str, str]]:
    return [
        (_spaced(phrase), name)
        for name, kind in _kinds().items()
        if lang in kind["asked"]
        for phrase in kind["asked"][lang].split("|")
    ]


def value_asked(question: str, lang: str) -> str | None:
    said = _spaced(question)
    return next((name for phrase, name in _phrases(lang) if phrase in said), None)


def subject(question: str, lang: str) -> str:
    """The question less words such as "how much", which its answer need not repeat."""
    said = _spaced(question)
    for phrase, _ in _phrases(lang):
        said = said.replace(phrase, " ")
    return said


def has_value(text: str, kind: str | None) -> bool:
    return kind is not None and regex.search(_kinds()[kind]["found"], fold(text)) is not None
