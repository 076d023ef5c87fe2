"""Finds each row's sections: those that answer it, and those that search brings beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from random import Random

from pydantic import BaseModel

from tabside.answers.blocks import plain_text
from tabside.tuning.judge.cases import SiteCases
from tabside.tuning.judge.mining import indexed
from tabside.tuning.judge.rows import TrainingSite
from tabside.tuning.writer.rows import WriterRow

_DISTRACTORS, _CLOSEST_DISTRACTORS = 5, 3
# Some of the judge's unanswered questions are added, so that about a quarter of examples decline.
_JUDGE_SHARE = 0.06


class Section(BaseModel):
    heading: str
    text: str


class WriterCase(BaseModel):
    question: str
    earlier: tuple[str, str] | None = None
    """The question and answer that it follows up."""
    rewritten: str = ""
    answer: str = ""
    """Empty if the site has none, or if the case only teaches which section to pick."""
    right_answers: list[str] = []
    wrong_answers: list[str] = []
    """These and the other right answers are for the verifier."""
    sources: list[Section]
    distractors: list[Section]


class WriterSite(BaseModel):
    name: str
    lang: str
    cases: list[WriterCase]
    judged: list[WriterCase] = []
    """Made from the judge's cases, for English sites."""


def mine(site: TrainingSite, rows: Sequence[WriterRow], packages: Path) -> WriterSite:
    """A row with a missing phrase is left out."""
    unanswered = [r for r in site.rows if not r.phrase and not r.parent and r.lang == site.lang]
    count = min(len(unanswered), ceil(_JUDGE_SHARE * len(rows)))
    rows = [*rows, *map(WriterRow, Random(site.name).sample(unanswered, count))]
    answers, cases = {each.row: each.answer for each in rows}, []
    with indexed(replace(site, rows=[each.row for each in rows]), packages) as miner:
        sections = [
            Section(heading=p.context, text=plain_text([x for x in p.lines if x.kind != "heading"]))
            for p in miner.passages
        ]
        for each, case in zip(rows, miner.cases([each.row for each in rows]), strict=True):
            others = [[at.passage for at in miner.locate(phrase)] for phrase in each.more_phrases]
            if not case or not all(others):
                continue
            own = [at.passage for at in case.answers]
            # A phrase that is in several passages means the one nearest to the first phrase.
            needed = own[:1] + [min(places, key=lambda at: abs(at - own[0])) for places in others]
            found = [hit.passage for hit in case.found if hit.passage not in own + needed]
            parent = each.row.parent
            cases.append(
                WriterCase(
                    question=each.row.message,
                    earlier=(parent.message, answers[parent]) if parent else None,
                    rewritten=each.rewritten,
                    answer=each.answer,
                    right_answers=each.right_answers,
                    wrong_answers=each.wrong_answers,
                    sources=[sections[at] for at in dict.fromkeys(needed)],
                    distractors=[sections[at] for at in found[:_DISTRACTORS]],
                )
            )
    return WriterSite(name=site.name, lang=site.lang, cases=cases)


def from_judged(
    site: SiteCases, answers: Mapping[str, Mapping[str, list[str]]]
) -> list[WriterCase]:
    """The judge's cases. One that is not in `answers` teaches only which section to pick."""
    sections = [Section(heading=head, text=_joined(rest)) for head, *rest in site.passages]
    cases = []
    for case in (each for each in site.cases if each.lang == site.lang and not each.earlier):
        own = [answer.passage for answer in case.answers]
        found = [hit.passage for hit in case.found if hit.passage not in own]
        written = answers.get(" ".join(case.message.split()), {}) if own else {}
        cases.append(
            WriterCase(
                question=case.message,
                answer="".join(written.get("=", [])[:1]),
                right_answers=written.get("+", []),
                wrong_answers=written.get("!", []),
                sources=[sections[at] for at in own[:1]],
                distractors=[sections[at] for at in found[:_CLOSEST_DISTRACTORS]],
            )
        )
    return cases


def _joined(parts: list[str]) -> str:
    """A line ends in white space, so a part without any is a cell that lost its separator."""
    return (
        "".join(part if part[-1:].isspace() else f"{part}; " for part in parts[:-1])
        + parts[-1].rstrip()
    )
