"""The third step: which passage answers, where in it, and how sure that is.

Mirrored in web/src/answers/judge.ts.
"""

import math
from dataclasses import dataclass

from tabside.answers.candidates import Candidate, judged_parts, parts
from tabside.answers.retrieve import Hit
from tabside.answers.understand import Query
from tabside.models.judge import Judge, softmax
from tabside.text.terms import words

# The judge reads only as many passages as fit this length, to bound its running time.
_SHORTLIST_CHARACTERS, _MIN_SHORTLIST = 8000, 5
# The message is read again with each passage, but only about this much of it.
_MESSAGE_CHARACTERS = 600
_MAX_EXTRA_CARDS = 2
# A line of at least this many words that the message contains was pasted by the visitor.
_ECHO_WORDS = 4
_COURTESY_INTENTS = ("greeting", "thanks", "goodbye")


@dataclass(frozen=True, slots=True)
class JudgedPassage:
    passage: Candidate
    log_odds: float
    """The log-odds that it answers, against nothing answering."""
    weights: list[float]
    """For each line, the probability that it holds the answer. It is 0 for an unquotable line."""
    values: list[str]
    """For each line, the part most likely to hold the answer: a table cell, or the whole line."""


@dataclass(frozen=True, slots=True)
class Ranking:
    ranked: list[JudgedPassage]
    confidence: float


def judge(query: Query, hits: list[Hit], model: Judge) -> Ranking:
    asked = _padded_words(query.message)
    # A card may answer "Can I talk to someone?", but no page answers small talk or a lone "?".
    if query.intent != "question" or not any(map(words, query.wordings)):
        hits = [hit for hit in hits if hit.passage.card]
    # The judge was not trained to score passages against these, so require an exact card match.
    if query.intent in _COURTESY_INTENTS:
        hits = [hit for hit in hits if _is_exact_card_match(hit.passage, asked)]
    calibration, ranked = model.calibration, []
    hits = [hit for hit in hits if any(_quotable(hit.passage, asked))]
    hits = shortlist(hits, query.message, calibration.shortlist)
    results = model.read(query.message, query.earlier, [judged_parts(h.passage) for h in hits])
    for hit, result in zip(hits, results, strict=True):
        log_odds = (
            calibration.score * result.score
            + calibration.keywords * hit.keywords
            + calibration.meaning * hit.meaning
            + calibration.coverage * hit.coverage
            + calibration.length * log_length(query.message)
            + calibration.offset
        )
        ranked.append(
            JudgedPassage(hit.passage, log_odds, *_by_line(hit.passage, result.marks, asked))
        )
    ranked.sort(key=lambda each: -each.log_odds)
    if card := next((each for each in ranked if _is_exact_card_match(each.passage, asked)), None):
        return Ranking([card], 1)
    if card := next((each for each in ranked if each.passage.card and each.log_odds > 0), None):
        ranked = [card]
    return Ranking(ranked, softmax([ranked[0].log_odds, 0])[0] if ranked else 0)


def shortlist(hits: list[Hit], message: str, most: int) -> list[Hit]:
    count, size = 0, 0
    for hit in hits[:most]:
        size += min(len(message), _MESSAGE_CHARACTERS)
        size += len(hit.passage.context) + len(hit.passage.text)
        count += count < _MIN_SHORTLIST or size <= _SHORTLIST_CHARACTERS
    return hits[:count] + [hit for hit in hits[count:] if hit.passage.card][:_MAX_EXTRA_CARDS]


def log_length(message: str) -> float:
    return math.log(len(message))


def _padded_words(text: str) -> str:
    """The folded words with a space at each end, so that `in` matches whole words only."""
    return f" {' '.join(words(text))} "


def _is_exact_card_match(passage: Candidate, asked: str) -> bool:
    return passage.card and _padded_words(passage.section) == asked


def _quotable(passage: Candidate, asked: str) -> list[bool]:
    """Neither a heading nor what the visitor pasted is an answer."""
    return [
        line.kind != "heading"
        and (
            passage.card
            or (own := _padded_words(line.text)).count(" ") <= _ECHO_WORDS
            or own not in asked
        )
        for line in passage.lines
    ]


def _by_line(passage: Candidate, marks: list[float], asked: str) -> tuple[list[float], list[str]]:
    probabilities = iter(marks[1:])
    weights, values = [], []
    for line, quotable in zip(passage.lines, _quotable(passage, asked), strict=True):
        scored_parts = [(next(probabilities), part) for part in parts(line)]
        weights.append(
            sum(probability for probability, _ in scored_parts) + 1e-9 if quotable else 0
        )
        values.append(max(scored_parts, key=lambda each: each[0])[1].strip())
    total = sum(weights)
    return [weight / total for weight in weights], values
