"""The last step: turns the judged passages into a reply.

Mirrored in web/src/answers/reply.ts.
"""

import json
import math
import sys
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from tabside.answers.blocks import QuoteBlock, blocks, plain_text
from tabside.answers.candidates import Candidate, Line
from tabside.answers.excerpt import excerpt, line_size
from tabside.answers.judge import JudgedPassage, Ranking
from tabside.answers.messages import Evidence, Excerpt, Reply, ScoredSentence, Source
from tabside.answers.understand import Query

MAX_LENGTH = 1200
# The room for a card, which is shown whole however long it is.
_NO_LIMIT = sys.maxsize
# A second section is shown if its odds are within this of the first's, in logits.
_SECOND_QUOTE_MARGIN = 2.0
_MIN_SECOND_QUOTE_LENGTH = 150
_NEAREST_IF_NOT_FOUND, _NEAREST_IF_ANSWERED = 3, 2
_EVIDENCE_PASSAGES, _FORM_SEARCH_DEPTH = 3, 4


@dataclass(frozen=True, slots=True)
class _Quote:
    judged: JudgedPassage
    lines: list[Line]
    decisive: Line
    value: str

    @property
    def source(self) -> Source:
        return source_of(self.judged.passage, self.decisive.link)

    def blocks(self, source: int, marked: bool = True) -> list[QuoteBlock]:
        return blocks(self.lines, self.decisive if marked else None, self.value, source)

    def excerpt(self, marked: bool) -> Excerpt:
        shown = vars(self.source) | {"text": plain_text(self.lines)}
        return Excerpt(**shown, blocks=self.blocks(0, marked))


def reply(query: Query, ranking: Ranking, threshold: float, contact: str) -> Reply:
    ranked = ranking.ranked
    if ranked and ranking.confidence >= threshold:
        response = _answered(ranked, query.lang)
    elif query.intent != "question":
        return _small_talk(query, contact)
    else:
        response = Reply(
            status="not_found",
            text=_wording("not_found", query.lang, contact),
            lang=query.lang,
            nearest=_nearest(ranked, _NEAREST_IF_NOT_FOUND),
            contact=contact,
        )
    response.confidence, response.follow_up = round(ranking.confidence, 3), query.follow_up
    response.form = next(
        filter(None, (each.passage.form for each in ranked[:_FORM_SEARCH_DEPTH])), None
    )
    return response


def evidence(ranking: Ranking) -> list[Evidence]:
    """What a writer reads."""
    return [_evidence(each, ranking.ranked[0]) for each in ranking.ranked[:_EVIDENCE_PASSAGES]]


def source_of(passage: Candidate, link: str = "") -> Source:
    return Source(
        url=passage.url + link, title=passage.title, section=passage.section, text=passage.text
    )


def _small_talk(query: Query, contact: str) -> Reply:
    offered = contact if query.intent in ("human", "complaint") else ""
    return Reply(
        status="answered",
        intent=query.intent,
        text=_wording(query.intent, query.lang, offered),
        lang=query.lang,
        confidence=1,
        contact=offered,
    )


def _answered(ranked: list[JudgedPassage], lang: str) -> Reply:
    first, *others = ranked
    card = first.passage.card
    quotes = [_main_quote(first)]
    room = MAX_LENGTH - sum(map(line_size, quotes[0].lines)) - 1
    if (
        others
        and first.log_odds - others[0].log_odds < _SECOND_QUOTE_MARGIN
        and room >= _MIN_SECOND_QUOTE_LENGTH
    ):
        second = _quote(others[0], room, whole=False)
        # Half a listing or sentence is worse than a link to all of it.
        if second.decisive in others[0].passage.lines:
            quotes.append(second)
            others = others[1:]
    shown = quotes
    if len({quote.judged.passage.url for quote in quotes}) == 1:
        shown = sorted(quotes, key=lambda quote: quote.judged.passage.id)
    sources = {quote.judged.passage.url: quote.source for quote in reversed(quotes)}
    return Reply(
        status="answered",
        text="\n\n".join(plain_text(quote.lines) for quote in shown),
        blocks=[
            block
            for index, quote in enumerate(shown)
            for block in quote.blocks(min(index, len(sources) - 1), marked=not card)
        ],
        sources=[*reversed(sources.values())],
        lang=lang,
        nearest=_nearest(others, _NEAREST_IF_ANSWERED),
    )


def _main_quote(judged: JudgedPassage) -> _Quote:
    card = judged.passage.card
    return _quote(judged, _NO_LIMIT if card else MAX_LENGTH, whole=card)


def _quote(judged: JudgedPassage, room: int, whole: bool) -> _Quote:
    lines, weights = judged.passage.lines, judged.weights
    at = weights.index(max(weights))
    if line_size(lines[at]) > room:
        decisive = _shortened(lines[at], room)
        return _Quote(judged, [decisive], decisive, "")
    chosen = [lines[index] for index in excerpt(lines, weights, room, whole)]
    return _Quote(judged, chosen, lines[at], judged.values[at])


def _shortened(line: Line, room: int) -> Line:
    text = line.text[: room - (line_size(line) - len(line.text)) - 2]
    end = text.rfind("\n" if line.kind == "code" else " ", len(text) // 2) + 1 or len(text)
    return replace(line, text=text[:end] + "…", layout=replace(line.layout, head=(), cells=()))


def _nearest(ranked: list[JudgedPassage], count: int) -> list[Excerpt]:
    return [_quote(each, MAX_LENGTH, whole=True).excerpt(marked=False) for each in ranked[:count]]


def _evidence(judged: JudgedPassage, first: JudgedPassage) -> Evidence:
    passage, weights = judged.passage, judged.weights
    decisive = passage.lines[weights.index(max(weights))]
    sentences = [
        ScoredSentence(
            text=line.text.strip(),
            score=round(judged.log_odds + math.log(weight), 2),
            quoted=judged is first
            and (line is decisive or (line.kind == "list" and line.block == decisive.block)),
        )
        for line, weight in zip(passage.lines, weights, strict=True)
        if weight
    ]
    return Evidence(
        url=passage.url + decisive.link,
        title=passage.title,
        section=passage.section,
        lang=passage.lang,
        sentences=sentences,
        heading=passage.context,
        text=plain_text([line for line in passage.lines if line.kind != "heading"]),
        card=passage.card,
        quote=_main_quote(judged).excerpt(marked=not passage.card),
    )


def _wording(name: str, lang: str, contact: str) -> str:
    wording = _wordings().get(lang, _wordings()["en"])
    return wording[name] + ("\n" + wording["contact"].format(contact) if contact else "")


@cache
def _wordings() -> dict[str, dict[str, str]]:
    wordings: dict[str, dict[str, str]] = json.loads(
        files("tabside.answers").joinpath("wordings.json").read_bytes()
    )
    return wordings
