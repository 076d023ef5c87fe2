"""What the judge learns from: messages, each with the passages that a search found for it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple


class SmallTalk(NamedTuple):
    message: str
    lang: str
    intent: str
    """One of the judge's intents, or "elsewhere" for a question that no site answers."""


class RetrievedPassage(NamedTuple):
    passage: int
    keywords: float
    meaning: float
    coverage: float


class AnswerLocation(NamedTuple):
    passage: int
    parts: list[int]


@dataclass(frozen=True, slots=True)
class JudgeCase:
    message: str
    lang: str
    earlier: str
    """The conversation that a follow-up needs."""
    exchange: str
    """The conversation that a next message would follow."""
    found: list[RetrievedPassage]
    shortlisted: int
    """How many of those found are short enough for a judge to read."""
    answers: list[AnswerLocation]


@dataclass(frozen=True, slots=True)
class SiteCases:
    name: str
    lang: str
    passages: list[list[str]]
    """Each passage, split into the parts that the judge can mark."""
    cases: list[JudgeCase]

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self), ensure_ascii=False), "utf-8")
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "SiteCases":
        saved = json.loads(path.read_bytes())
        for case in saved["cases"]:
            case["found"] = [RetrievedPassage(*each) for each in case["found"]]
            case["answers"] = [AnswerLocation(*each) for each in case["answers"]]
        return cls(**saved | {"cases": [JudgeCase(**case) for case in saved["cases"]]})
