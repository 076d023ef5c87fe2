"""Whether a request led to the expected calls."""

import re
from typing import Any

Accepted = dict[str, list[Any]]
"""Each argument's accepted values. With "" among them, it may be left out."""


def call_faults(expect: list[dict[str, Accepted]], calls: list[dict[str, Any]]) -> list[str]:
    if len(calls) != len(expect):
        return [f"{len(calls)} calls, not {len(expect)}"]
    left, faults = list(calls), []
    for name, accepted in (pair for each in expect for pair in each.items()):
        named = [call for call in left if call["name"] == name]
        if not named:
            return [f"{name} was not called"]
        closest = min(named, key=lambda call: len(_wrong_arguments(accepted, call["arguments"])))
        left.remove(closest)
        faults += [
            f"{name}'s {key} is wrong" for key in _wrong_arguments(accepted, closest["arguments"])
        ]
    return faults


def _wrong_arguments(accepted: Accepted, given: dict[str, Any]) -> list[str]:
    missing = [key for key, values in accepted.items() if key not in given and "" not in values]
    return missing + [
        key for key in given if not any(_same(each, given[key]) for each in accepted.get(key, []))
    ]


def _same(wanted: Any, value: Any) -> bool:
    if isinstance(wanted, dict):
        listed = {key: each if isinstance(each, list) else [each] for key, each in wanted.items()}
        return isinstance(value, dict) and not _wrong_arguments(listed, value)
    if isinstance(wanted, list):
        fits = isinstance(value, list) and len(value) == len(wanted)
        return fits and all(map(_same, wanted, value))
    if isinstance(wanted, str) and isinstance(value, str):
        return _normalise(wanted) == _normalise(value)
    return bool(wanted == value) and isinstance(wanted, bool) == isinstance(value, bool)


def _normalise(text: str) -> str:
    return re.sub(r"[\s,./_*^-]", "", text).casefold()
