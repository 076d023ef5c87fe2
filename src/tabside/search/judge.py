"""Decides which sentence answers a question, and how sure that is.

The browser has a twin of this file. tests/vectors holds both to the same results.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tabside.search.calibration import Calibration
from tabside.search.quote import Scored, best_line, introduces
from tabside.text.passage import Line
from tabside.text.terms import terms
from tabside.text.values import has_value

# The more passages a site has, the more of them resemble an answer by chance.
_FEW_PASSAGES, _MANY_PASSAGES = 60, 240
_CONFIDENCE_SCALE = 3.0
_USUAL_COVERAGE = 0.5
# An address answers "Where are you?" though it has none of its words.
_ONLY_VALUE = 9.0


@dataclass(frozen=True, slots=True)
class Asked:
    """The question as the judge needs it."""

    # Its terms, with those of the questions that it follows up on.
    weights: Mapping[str, float]
    # For what may be a new topic, its own terms. The earlier ones alone must not make an answer.
    own: Mapping[str, float]
    # How many terms it has. A reranker scores a long question higher.
    length: int
    # The kind of value that it asks for.
    value: str | None
    only_value: bool
    # Whether it is in another language than the pages, so that terms cannot be compared.
    translated: bool


@dataclass(frozen=True, slots=True)
class Reading:
    """A passage with a model's raw scores for it and for each of its lines."""

    context: str
    lang: str
    lines: Sequence[Line]
    fused: float
    score: float
    line_scores: Sequence[float]

    @property
    def text(self) -> str:
        return " ".join([self.context, *(line.text for line in self.lines)])


@dataclass(frozen=True, slots=True)
class Verdict:
    reading: int
    line: int
    confidence: float
    scored: list[list[Scored]]


def in_context(heading: str, lines: Sequence[Line]) -> list[str]:
    """Each line as a model reads it: under its heading, after the words that introduce it."""
    texts, introduction = [], ""
    for line in lines:
        text = line.text.strip()
        led = line.kind in ("list", "code")
        texts.append((f"{heading}: " if heading else "") + (introduction if led else "") + text)
        if line.kind == "paragraph":
            introduction = f"{text} " if introduces(line) else ""
    return texts


def coverage(text: str, lang: str, weights: Mapping[str, float]) -> float:
    found = set(terms(text, lang))
    total = sum(weights.values())
    return sum(weight for term, weight in weights.items() if term in found) / total if total else 0


def judge(
    readings: Sequence[Reading],
    runners_up: Sequence[float],
    asked: Asked,
    site_size: int,
    calibration: Calibration,
) -> Verdict | None:
    """`runners_up` are the scores of the passages not read."""
    weights, value = asked.weights, asked.value
    select, gate = calibration.select, calibration.gate

    def scaled(raw: float) -> float:
        return (raw - calibration.floor) / calibration.unit

    def bonus(line: Line) -> float:
        return select.value * has_value(line.text, value)

    scored, whole, bests = [], [], []
    for number, reading in enumerate(readings):
        whole.append(coverage(reading.text, reading.lang, weights))
        base = (
            select.passage * scaled(reading.score)
            + select.fused * reading.fused
            + select.passage_coverage * whole[-1]
        )
        shares = [
            coverage(text, reading.lang, weights)
            for text in in_context(reading.context, reading.lines)
        ]
        scored.append(
            [
                Scored(line, base + scaled(raw) + select.coverage * share + bonus(line), share)
                for line, raw, share in zip(reading.lines, reading.line_scores, shares, strict=True)
            ]
        )
        if best := best_line(scored[-1], reading.lang):
            bests.append((best[1], number, best[0]))
    if not bests:
        return None

    _, number, line = max(bests, key=lambda best: best[0])
    reading = readings[number]
    covered = whole[number]
    if asked.translated:
        covered = max(covered, _USUAL_COVERAGE)
    elif asked.own:
        covered = min(covered, 2 * coverage(reading.text, reading.lang, asked.own) - 1)
    background = sum(runners_up) / len(runners_up) if runners_up else calibration.unrelated
    size = math.log(max(site_size, 1) / _FEW_PASSAGES) / math.log(_MANY_PASSAGES / _FEW_PASSAGES)
    margin = (
        gate.sentence * scaled(max(reading.line_scores))
        + gate.passage * scaled(reading.score)
        + gate.coverage * covered
        - gate.background * scaled(min(background, calibration.related))
        - gate.length * math.log(1 + asked.length)
        - gate.no_value * (value is not None and not any(map(bonus, reading.lines)))
        + _ONLY_VALUE * (asked.only_value and has_value(reading.lines[line].text, value))
        - gate.crowding * min(max(size, 0), 1)
        - gate.offset
    )
    return Verdict(number, line, 1 / (1 + math.exp(-margin / _CONFIDENCE_SCALE)), scored)
