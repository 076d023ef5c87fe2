"""Words a finding as a reply."""

import json
from functools import cache
from importlib.resources import files

from tabside.search.judge import Verdict
from tabside.search.links import section_link, sentence_link
from tabside.search.messages import Evidence, FoundPassage, Reply, ScoredSentence, Source
from tabside.search.quote import quote_text, quoted_range
from tabside.search.retrieve import Hit

_NEAREST_PAGES = 3
_FORM_AMONG = 4


def found_passage(hit: Hit, score: float) -> FoundPassage:
    return FoundPassage(**_source(hit).model_dump(), score=round(score, 4), lang=hit.located.lang)


def answered(hits: list[Hit], verdict: Verdict, lang: str, with_evidence: bool) -> Reply:
    hit, lines = hits[verdict.reading], verdict.scored[verdict.reading]
    quoted = quoted_range(lines, verdict.line, hit.located.lang)
    source, first = _source(hit), lines[quoted.start].line
    # Rows are reworded with their headers, so the browser would not find them on the page.
    if first.kind in ("paragraph", "list"):
        source.url = sentence_link(hit.located, first.text)

    evidence = [
        Evidence(
            url=source.url if other is hit else section_link(other.located),
            title=other.located.title,
            section=other.located.passage.section,
            lang=other.located.lang,
            sentences=[
                ScoredSentence(
                    text=scored.line.text.strip(),
                    score=round(scored.score, 2),
                    quoted=other is hit and place in quoted,
                )
                for place, scored in enumerate(scores)
                if scored.line.kind != "heading" or len(scores) == 1
            ],
        )
        for other, scores in sorted(
            zip(hits, verdict.scored, strict=False), key=lambda pair: pair[0] is not hit
        )
    ]
    return Reply(
        status="answered",
        text=quote_text(lines, quoted),
        sources=[source],
        lang=lang,
        confidence=round(verdict.confidence, 3),
        evidence=evidence if with_evidence else [],
    )


def not_found(hits: list[Hit], confidence: float, lang: str, contact: str) -> Reply:
    by_page: dict[str, Source] = {}
    for hit in hits:
        by_page.setdefault(hit.located.page_url, _source(hit))
    wording = _wordings().get(lang, _wordings()["en"])
    offer = " " + wording["contact"].format(contact) if contact else ""
    return Reply(
        status="not_found",
        text=wording["text"] + offer,
        lang=lang,
        confidence=round(confidence, 3),
        nearest=list(by_page.values())[:_NEAREST_PAGES],
        contact=contact,
    )


def form_among(hits: list[Hit]) -> int | None:
    return next(filter(None, (hit.located.form for hit in hits[:_FORM_AMONG])), None)


def _source(hit: Hit) -> Source:
    located, passage = hit.located, hit.located.passage
    return Source(
        url=section_link(located), title=located.title, section=passage.section, text=passage.text
    )


@cache
def _wordings() -> dict[str, dict[str, str]]:
    wordings: dict[str, dict[str, str]] = json.loads(
        files("tabside.search").joinpath("not_found.json").read_bytes()
    )
    return wordings
