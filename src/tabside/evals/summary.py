"""Turns a run's replies into figures."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from tabside.evals.cases import KINDS, QuestionCase
from tabside.evals.results import Result, Results, Setup
from tabside.evals.scoring import AnswerScore, SearchScore, judge_answer, judge_search

Figures = dict[str, float | None]

_HEADINGS = {
    "rows": "Rows",
    "correct": "Correct",
    "right": "Right",
    "wrong": "Wrong",
    "refused": "Refused",
    "with_quote": "With quote",
    "in_reach": "In reach",
    "small_talk": "Small talk",
    "language": "Language",
    "written": "Written",
    "no_call": "No call",
    "failed": "Failed",
    "page_first": "Page first",
    "page_in_four": "Page in 4",
    "answer_in_four": "Answer in 4",
    "ndcg_at_10": "nDCG@10",
    "median_characters": "Length",
    "median_seconds": "Median",
}
# All other figures are shown as percentages.
_FORMATS = {
    "rows": "{:,}",
    "ndcg_at_10": "{:.3f}",
    "median_characters": "{:,.0f}",
    "median_seconds": "{:.2f} s",
}


class HasResult(Protocol):
    @property
    def result(self) -> Result: ...


AnyRow = TypeVar("AnyRow", bound=HasResult)


@dataclass(frozen=True, slots=True)
class Summary(ABC, Generic[AnyRow]):
    """What the summaries of questions and of commands share."""

    template: ClassVar[str]
    setup: Setup
    rows: list[AnyRow]

    @abstractmethod
    def figures(self, rows: Sequence[AnyRow]) -> Figures: ...

    @abstractmethod
    def breakdowns(self) -> dict[str, dict[str, Figures]]: ...

    @property
    def overall(self) -> Figures:
        return self.figures(self.rows)

    @property
    def adapters(self) -> list[str]:
        return sorted({row.result.adapter for row in self.rows if row.result.adapter})

    @property
    def description(self) -> str:
        setup = self.setup
        what = "search" if setup.route == "search" else f"{setup.tier} tier"
        of_site = [f"Site {setup.site}", what, setup.embedding]
        parts = ["Commands"] if setup.route == "command" else of_site
        if setup.tier == "cloud":
            parts.append(str(setup.writer))
        elif setup.writer:
            device = "the CPU" if setup.cpu else f"WebGPU ({', '.join(self.adapters) or 'unnamed'})"
            parts.append(f"{setup.writer} on {device}")
        return ", ".join(parts + ["in Chromium"] * setup.browser)

    def as_json(self) -> dict[str, Any]:
        about = {"setup": self.setup.model_dump(), "adapters": self.adapters, "all": self.overall}
        return about | {f"by_{field}": groups for field, groups in self.breakdowns().items()}

    def table(self) -> tuple[list[str], list[list[list[str]]]]:
        """The headings, and the rows in sections, as text."""
        overall = self.overall
        columns = [name for name in _HEADINGS if overall.get(name) is not None]
        # Hide columns that do not apply to this run, to fit a terminal.
        hidden = {
            "written": self.setup.tier == "quote",
            "with_quote": self.setup.tier == "quote",
            "median_characters": self.setup.tier != "quote",
            "small_talk": not overall.get("small_talk"),
        }
        columns = [name for name in columns if not hidden.get(name)]
        sections = [
            [
                [label, *(_format_figure(c, figures[c]) for c in columns)]
                for label, figures in groups.items()
            ]
            for groups in (*self.breakdowns().values(), {"all": overall})
        ]
        return ["", *(_HEADINGS[name] for name in columns)], sections


@dataclass(frozen=True, slots=True)
class QuestionRow:
    case: QuestionCase
    result: Result
    score: AnswerScore | SearchScore

    @property
    def refused(self) -> bool:
        return self.result.reply.get("status") == "not_found"


@dataclass(frozen=True, slots=True)
class QuestionSummary(Summary[QuestionRow]):
    template: ClassVar[str] = "questions.html"

    @classmethod
    def of(cls, cases: Sequence[QuestionCase], results: Results) -> "QuestionSummary":
        judge = judge_search if results.setup.route == "search" else judge_answer
        pairs = [(case, results.by_key[case.key]) for case in cases]
        return cls(
            results.setup, [QuestionRow(c, result, judge(c, result.reply)) for c, result in pairs]
        )

    def breakdowns(self) -> dict[str, dict[str, Figures]]:
        """By kind, and within each kind by language and by type where there are several."""
        kinds = {kind: [row for row in self.rows if row.case.kind == kind] for kind in KINDS}
        tables: dict[str, dict[str, Figures]] = {
            "kind": {kind: self.figures(rows) for kind, rows in kinds.items() if rows}
        }
        for field in ("lang", "type"):
            values = sorted({getattr(row.case, field) or "" for row in self.rows})
            if len(values) > 1:
                tables[field] = {
                    f"{kind}, {value}": self.figures(group)
                    for kind, rows in kinds.items()
                    for value in values
                    if (group := [row for row in rows if getattr(row.case, field) == value])
                    if value
                }
        return tables

    def figures(self, rows: Sequence[QuestionRow]) -> Figures:
        """Shares are from 0 to 1, of the rows that a measure applies to."""
        figures: Figures = {"rows": len(rows), "correct": mean(row.score.correct for row in rows)}
        if self.setup.route == "ask":
            figures |= _answer_figures(rows)
        else:
            for measure in ("page_first", "page_in_four", "answer_in_four", "ndcg_at_10"):
                figures[measure] = mean(getattr(row.score, measure) for row in rows)
        return figures | {"median_seconds": median(row.result.seconds for row in rows)}


def _answer_figures(rows: Sequence[QuestionRow]) -> Figures:
    answerable = [
        row.score
        for row in rows
        if row.case.kind == "answerable" and isinstance(row.score, AnswerScore)
    ]
    replies = [row.result.reply for row in rows]
    answers = [reply for reply in replies if reply["sources"]]
    return {
        "right": mean(score.verdict == "right" for score in answerable),
        "wrong": mean(score.verdict == "wrong" for score in answerable),
        "refused": mean(row.refused for row in rows),
        "with_quote": mean(score.with_quote for score in answerable),
        "in_reach": mean(score.in_reach for score in answerable),
        "small_talk": mean(reply.get("intent", "question") != "question" for reply in replies),
        "language": mean(
            row.result.reply["lang"] == row.case.reply_lang for row in rows if row.case.reply_lang
        ),
        "written": mean(reply["tier"] != "quote" for reply in answers),
        "median_characters": median(len(reply["text"]) for reply in answers) if answers else None,
    }


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _format_figure(name: str, value: float | None) -> str:
    return "–" if value is None else _FORMATS.get(name, "{:.1%}").format(value)
