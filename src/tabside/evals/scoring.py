"""Judges one reply against its question's labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import unquote

import regex

from tabside.evals.cases import QuestionCase

MAX_ANSWER_LENGTH = 1200
FIRST_PASSAGES = 4
RANKED_PAGES = 10

Grade = Literal["right", "wrong", "refused", "answered"]

# Word boundaries are not required in scripts that are written without spaces.
_IN_WORD = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]]"
_EDGE = f"(?:(?<!{_IN_WORD})|(?!{_IN_WORD}))"


@dataclass(frozen=True, slots=True)
class AnswerScore:
    verdict: Grade
    correct: bool | None
    """None for a question without labels."""
    reason: str = ""
    in_reach: bool | None = None
    """For an answerable question, whether the reply or one of its nearest sections is right."""
    with_quote: bool | None = None
    """For an answerable question, whether a written answer or the quote under it is right."""


@dataclass(frozen=True, slots=True)
class SearchScore:
    """How well a search did. A measure is None if the question lacks its labels."""

    page_first: bool | None
    page_in_four: bool | None
    answer_in_four: bool | None
    ndcg_at_10: float | None

    @property
    def correct(self) -> bool | None:
        return self.page_in_four if self.answer_in_four is None else self.answer_in_four

    @property
    def reason(self) -> str:
        missing = "page" if self.answer_in_four is None else "answer"
        return "" if self.correct else f"The {missing} is not in the first four passages"


def judge_answer(case: QuestionCase, reply: dict[str, Any]) -> AnswerScore:
    refused, intent = reply["status"] == "not_found", reply.get("intent", "question")
    if case.kind == "unlabelled":
        return AnswerScore("refused" if refused else "answered", None)
    if case.kind == "chat":
        if intent == case.type:
            return AnswerScore("right", True)
        return AnswerScore("refused" if refused else "wrong", False, f"Taken for “{intent}”")
    if case.kind != "answerable":
        if refused:
            return AnswerScore("refused", True)
        return AnswerScore("wrong", False, "Answered a question that the site does not cover")
    nearby = any(not _fault(case, each["text"], [each]) for each in reply.get("nearest", []))
    if refused:
        return AnswerScore(
            "refused", False, "Refused a question that the site covers", nearby, False
        )
    if intent != "question":
        return AnswerScore("wrong", False, f"Taken for “{intent}”", False, False)
    if fault := _fault(case, reply["text"], reply["sources"]):
        quoted = "quote" in reply and not _fault(case, reply["quote"], reply["sources"])
        return AnswerScore("wrong", False, fault, nearby or quoted, quoted)
    return AnswerScore("right", True, in_reach=True, with_quote=True)


def _fault(case: QuestionCase, text: str, sources: list[dict[str, Any]]) -> str | None:
    if rejected := [phrase for phrase in case.rejects if _has_words(text, phrase)]:
        return f"Says “{rejected[0]}”"
    if case.answers:
        if not _has_answer(text, case):
            return "Has none of the expected answers"
        if len(text) > MAX_ANSWER_LENGTH:
            return (
                f"Has the answer, but in {len(text):,} characters (at most {MAX_ANSWER_LENGTH:,})"
            )
    elif case.pages and not any(_pages_at(first["url"], case.pages) for first in sources[:1]):
        return "Its first source is none of the expected pages"
    return None


def judge_search(case: QuestionCase, reply: dict[str, Any]) -> SearchScore:
    passages = reply["passages"]
    text = "\n".join(passage["text"] for passage in passages[:FIRST_PASSAGES])
    answer = _has_answer(text, case) if case.answers else None
    if not case.pages:
        return SearchScore(None, None, answer, None)
    urls = [passage["url"] for passage in passages]
    hits = [bool(_pages_at(url, case.pages)) for url in urls[:FIRST_PASSAGES]]
    return SearchScore(any(hits[:1]), any(hits), answer, _ndcg(urls, case.pages))


def _ndcg(urls: Sequence[str], pages: Sequence[str]) -> float:
    discounts = [1 / math.log2(rank + 2) for rank in range(RANKED_PAGES)]
    distinct = dict.fromkeys(url.partition("#")[0] for url in urls)
    remaining, gain = list(dict.fromkeys(pages)), 0.0
    ideal = sum(discounts[: len(remaining)])
    for url, discount in zip(distinct, discounts, strict=False):
        if found := _pages_at(url, remaining):
            remaining.remove(found[0])
            gain += discount
    return gain / ideal


def _pages_at(url: str, pages: Sequence[str]) -> list[str]:
    """Those of the pages, given by path or by whole address, that a link leads to."""

    def path_of(address: str) -> str:
        return "/" + unquote(address.partition("#")[0]).lstrip("/")

    return [page for page in pages if path_of(url).endswith(path_of(page))]


def _has_answer(text: str, case: QuestionCase) -> bool:
    def has(phrase: str) -> bool:
        if phrase.casefold().strip(" .,!") in ("yes", "no"):
            return _has_words(text, phrase)
        return _normalise(phrase) in _normalise(text)

    return any(all(map(has, phrases)) for phrases in case.answers)


def _has_words(text: str, phrase: str) -> bool:
    pattern = _EDGE + regex.escape(_normalise(phrase)) + _EDGE
    return regex.search(pattern, _normalise(text), regex.V1) is not None


def _normalise(text: str) -> str:
    return " ".join(text.casefold().split())
