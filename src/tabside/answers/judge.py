"""The third step: which passage answers, where in it, and how sure that is."""

import math
from dataclasses import dataclass

from tabside.answers.candidates import Candidate, judged_parts, parts
from tabside.answers.retrieve import Hit
from tabside.answers.understand import Query
from tabside.models.judge import Judge, softmax
from tabside.text.terms import words

# The judge reads as many passages as fit this, which bounds its time.
_CHARACTERS, _FEWEST, _MOST = 8000, 5, 16
_MOST_CARDS = 2
_ECHO_WORDS = 4
_COURTESIES = ("greeting", "thanks", "goodbye")


@dataclass(frozen=True, slots=True)
class JudgedPassage:
    passage: Candidate
    merit: float
    """The log-odds that it answers, against nothing answering."""
    weights: list[float]
    """For each line, the chance that it is the decisive one. A heading or an echo has none."""
    values: list[str]
    """For each line, its most decisive part."""


@dataclass(frozen=True, slots=True)
class JudgedPassages:
    ranked: list[JudgedPassage]
    confidence: float


def judge(query: Query, hits: list[Hit], model: Judge) -> JudgedPassages:
    said = _spaced(query.message)
    # A card may answer "Can I talk to someone?", but no page answers small talk or a lone "?".
    if query.intent != "question" or not any(map(words, query.wordings)):
        hits = [hit for hit in hits if hit.passage.card]
    # The judge has not learnt to read these against a passage, and scores them at random.
    if query.intent in _COURTESIES:
        hits = [hit for hit in hits if _is_own_question(hit.passage, said)]
    hits = shortlist([hit for hit in hits if any(_quotable(hit.passage, said))])
    readings = model.read(query.message, query.earlier, [judged_parts(h.passage) for h in hits])
    fitted, ranked = model.calibration, []
    for hit, reading in zip(hits, readings, strict=True):
        merit = (
            fitted.score * reading.score
            + fitted.keywords * hit.keywords
            + fitted.meaning * hit.meaning
            + fitted.coverage * hit.coverage
            + fitted.length * length_of(query.message)
            + fitted.offset
        )
        ranked.append(
            JudgedPassage(hit.passage, merit, *_by_line(hit.passage, reading.marks, said))
        )
    ranked.sort(key=lambda each: -each.merit)
    if card := next((each for each in ranked if _is_own_question(each.passage, said)), None):
        return JudgedPassages([card], 1)
    if card := next((each for each in ranked if each.passage.card and each.merit > 0), None):
        ranked = [card]
    return JudgedPassages(ranked, softmax([ranked[0].merit, 0])[0] if ranked else 0)


def shortlist(hits: list[Hit]) -> list[Hit]:
    count, size = 0, 0
    for hit in hits[:_MOST]:
        size += len(hit.passage.context) + len(hit.passage.text)
        count += count < _FEWEST or size <= _CHARACTERS
    return hits[:count] + [hit for hit in hits[count:] if hit.passage.card][:_MOST_CARDS]


def length_of(message: str) -> float:
    return math.log(len(message))


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def _is_own_question(passage: Candidate, said: str) -> bool:
    return passage.card and _spaced(passage.section) == said


def _quotable(passage: Candidate, said: str) -> list[bool]:
    """Neither a heading nor what the visitor pasted is an answer."""
    return [
        line.kind != "heading"
        and (
            passage.card or (own := _spaced(line.text)).count(" ") <= _ECHO_WORDS or own not in said
        )
        for line in passage.lines
    ]


def _by_line(passage: Candidate, marks: list[float], said: str) -> tuple[list[float], list[str]]:
    chances = iter(marks[1:])
    weights, values = [], []
    for line, quotable in zip(passage.lines, _quotable(passage, said), strict=True):
        own = [(next(chances), part) for part in parts(line)]
        weights.append(sum(chance for chance, _ in own) + 1e-9 if quotable else 0)
        values.append(max(own, key=lambda each: each[0])[1].strip())
    total = sum(weights)
    return [weight / total for weight in weights], values
