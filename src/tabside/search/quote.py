"""Grows the best sentence of a passage into a quote that can stand alone.

The browser has a twin of this file. tests/vectors holds both to the same results.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tabside.text.cues import refers_back
from tabside.text.passage import Line
from tabside.text.terms import words

MAX_LENGTH = 400
# A neighbour that scores within this of the best sentence is as likely to hold the answer.
_CLOSE = 4.0
_SHORT = 120
_SAME_QUESTION = 0.7
_QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True, slots=True)
class Scored:
    line: Line
    score: float
    # The weighted share of the question's terms that the sentence or its headings contain.
    coverage: float


def is_question(line: Line, lang: str) -> bool:
    marks = (*_QUESTION_MARKS, ";", "\u037e") if lang == "el" else _QUESTION_MARKS
    return line.kind in ("heading", "paragraph") and line.text.rstrip().endswith(marks)


def best_line(lines: Sequence[Scored], lang: str) -> tuple[int, float] | None:
    """The place and score of the best answer. A question's score goes to what follows it."""
    best, inherited = None, None
    for place, scored in enumerate(lines):
        score = scored.score if inherited is None else max(scored.score, inherited)
        inherited = score if is_question(scored.line, lang) else None
        # A heading says what its section is about, and answers only if that is all there is.
        alone = len(lines) == 1 and any(char.isdigit() for char in scored.line.text)
        answers = inherited is None and (scored.line.kind != "heading" or alone)
        if answers and (best is None or score > best[1]):
            best = place, score
    return best


def quoted_range(lines: Sequence[Scored], best: int, lang: str) -> range:
    quote = _Quote(lines, best, lang)
    line = lines[best].line
    if line.kind == "table":
        quote.take_rows_that_match_alike()
    elif line.kind == "list":
        quote.take_item()
        quote.take(quote.block(best).start, quote.block(best)[-1])
    else:
        quote.take_answer_to_question()
        if refers_back(line.text, lang, within=3):
            quote.take_prose(quote.first - 1)
        quote.take_close_neighbours()
    quote.take_introduction()
    quote.take_what_is_introduced()
    if line.kind == "paragraph" and len(quote.text(quote.first, quote.last)) < _SHORT:
        quote.take_prose(quote.last + 1)
    # An FAQ's "Yes." answers its own question, which may not quite be the visitor's.
    bare = len(words(lines[quote.first].line.text)) == 1 and quote.first < quote.last
    if bare and line.kind == "paragraph" and lines[best].coverage < _SAME_QUESTION:
        return range(quote.first + 1, quote.last + 1)
    return range(quote.first, quote.last + 1)


def quote_text(lines: Sequence[Scored], quoted: range) -> str:
    """The quote. Only a single overlong sentence or listing is shortened, and shows it."""
    text = "".join(lines[place].line.text for place in quoted).strip()
    if len(text) <= MAX_LENGTH:
        return text
    room = MAX_LENGTH - 2
    end = max(text.rfind(gap, room // 2, room + 1) for gap in ("\n" if "\n" in text else " ", " "))
    return text[: end if end > 0 else room].rstrip() + " …"


class _Quote:
    """A run of lines that only grows, and only while it fits."""

    def __init__(self, lines: Sequence[Scored], best: int, lang: str) -> None:
        self._lines, self._best, self._lang = lines, lines[best], lang
        self.first = self.last = best

    def text(self, first: int, last: int) -> str:
        return "".join(scored.line.text for scored in self._lines[first : last + 1]).strip()

    def block(self, place: int) -> range:
        number = self._lines[place].line.block
        places = [i for i, scored in enumerate(self._lines) if scored.line.block == number]
        return range(places[0], places[-1] + 1)

    def take(self, first: int, last: int) -> bool:
        first, last = min(first, self.first), max(last, self.last)
        fits = len(self.text(first, last)) <= MAX_LENGTH
        if fits:
            self.first, self.last = first, last
        return fits

    def take_prose(self, place: int) -> bool:
        """Take a neighbouring sentence of the same paragraph."""
        return (
            place in self.block(self.first)
            and not is_question(self._lines[place].line, self._lang)
            and self.take(place, place)
        )

    def take_close_neighbours(self) -> None:
        while True:
            near = [place for place in (self.last + 1, self.first - 1) if self._is_close(place)]
            near.sort(key=lambda place: -self._lines[place].score)
            if not any(self.take_prose(place) for place in near):
                return

    def _is_close(self, place: int) -> bool:
        inside = 0 <= place < len(self._lines)
        return inside and self._lines[place].score >= self._best.score - _CLOSE

    def take_answer_to_question(self) -> None:
        """An FAQ's answer is read from its start, for the yes or no, and on to its exceptions."""
        block = self.block(self.first)
        for place in range(self.first, block.start - 1, -1):
            if place and is_question(self._lines[place - 1].line, self._lang):
                if self.take(place, place):
                    while self.take_prose(self.last + 1):
                        pass
                return

    def take_rows_that_match_alike(self) -> None:
        """A question that names no row in particular is about the table."""
        block = self.block(self.first)
        alike = [i for i in block if self._lines[i].coverage >= self._best.coverage]
        if alike[-1] - alike[0] + 1 == len(alike):
            self.take(alike[0], alike[-1])

    def take_item(self) -> None:
        """Take the other sentences of a list's item."""
        while self.first and not self._lines[self.first - 1].line.text.endswith("\n"):
            if not self.take(self.first - 1, self.last):
                break
        while self.last + 1 < len(self._lines) and self._lines[self.last].line.text[-1] != "\n":
            if not self.take(self.first, self.last + 1):
                break

    def take_introduction(self) -> None:
        before = self._lines[self.first - 1].line if self.first else None
        kind = self._lines[self.first].line.kind
        if before and before.kind == "paragraph" and kind != "paragraph" and introduces(before):
            self.take(self.first - 1, self.last)

    def take_what_is_introduced(self) -> None:
        if self.last + 1 == len(self._lines):
            return
        line, following = self._lines[self.last].line, self._lines[self.last + 1].line
        # A sentence may also run on into a listing, with no colon.
        runs_on = following.kind == "code" and line.text.rstrip()[-1:].isalpha()
        if introduces(line) or (runs_on and line.kind == "paragraph"):
            for place in self.block(self.last + 1):
                if not self.take(place, place):
                    return


def introduces(line: Line) -> bool:
    return line.text.rstrip().endswith((":", "："))
