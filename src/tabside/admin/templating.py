"""The admin's Jinja environment and its filters."""

import time
from pathlib import Path

from tabside.answers.activation import AUDIENCES
from tabside.routing.templates import templates_in


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if count := int(seconds // length) * (seconds > 0):
            return f"{_counted(count, unit)} ago"
    return "just now"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


templates = templates_in(Path(__file__).parent / "templates")
templates.env.filters |= {
    "ago": _ago,
    "counted": _counted,
    "audience": lambda r: AUDIENCES[r].lower(),
}
templates.env.globals["AUDIENCES"] = AUDIENCES
