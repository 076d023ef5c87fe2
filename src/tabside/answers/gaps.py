"""Unanswered questions: what is kept of them, and their grouping by meaning."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

import numpy as np

from tabside.answers.context import SiteContext, today
from tabside.answers.retrieve import embed_questions
from tabside.index import encoders
from tabside.store.card import Card
from tabside.store.gaps import Gap
from tabside.text.spreadsheets import write_table
from tabside.text.terms import words

MAX_GAP_LENGTH = 300
_REDACTIONS = (
    (re.compile(r"(?:https?://|www\.)\S+", re.I), "[link]"),
    (
        re.compile(r"[^\s@<(,;:]+(?:\s?@\s?|\s*[(\[]at[)\]]\s*)[\w-]+(?:\.[\w-]+)*", re.I),
        "[e-mail]",
    ),
    # Seven digits or more, however they are grouped, unless they are a date or a span of years.
    (
        re.compile(
            r"(?<!\d)(?<!\d[./-])"
            r"(?!(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}|20\d\d-20\d\d)(?![ ./-]?\d))"
            r"\+?\(?\d(?:[\s()./\u2010-\u2015-]{0,3}\d){6,}"
        ),
        "[number]",
    ),
)


@dataclass(frozen=True, slots=True)
class GapGroup:
    """Questions that mean the same. The first is the most asked."""

    gaps: list[Gap]

    @property
    def times(self) -> int:
        return sum(gap.times for gap in self.gaps)

    @property
    def day(self) -> date:
        return max(gap.day for gap in self.gaps)


def redact(question: str) -> str:
    question = " ".join(unicodedata.normalize("NFKC", question).split())
    for pattern, mask in _REDACTIONS:
        question = pattern.sub(mask, question)
    return question if len(question) <= MAX_GAP_LENGTH else question[: MAX_GAP_LENGTH - 1] + "…"


def record_gap(context: SiteContext, question: str, lang: str) -> None:
    if context.site.settings.gaps:
        context.store.gaps.add(context.site, redact(question), lang, today())


def embed_gaps(context: SiteContext) -> None:
    """Give each gap a vector from the site's present embedding model."""
    if not (index := context.store.indexes.live(context.site.id)):
        return
    if waiting := context.store.gaps.without_vector(context.site, index.weights):
        embedder = encoders.embedder_of(index)
        vectors = dict(zip(waiting, embed_questions([*waiting.values()], embedder), strict=True))
        context.store.gaps.set_vectors(index.weights, vectors)


def group_gaps(context: SiteContext) -> list[GapGroup]:
    """The most asked first. A question joins the group whose first question is closest."""
    embed_gaps(context)
    index, gaps = (
        context.store.indexes.live(context.site.id),
        context.store.gaps.all(context.site, today()),
    )
    if not index:
        return [GapGroup([gap]) for gap in gaps]
    threshold = encoders.embedder_of(index).profile.similarity_threshold
    groups: list[GapGroup] = []
    first_vectors = np.zeros((len(gaps), index.dimensions), np.float32)
    # Questions are grouped within a language, since a card has only one.
    languages = np.empty(len(gaps), "U16")
    for gap in gaps:
        vector = gap.vector if gap.weights == index.weights else np.zeros(index.dimensions)
        cosines = (first_vectors[: len(groups)] @ vector) * (languages[: len(groups)] == gap.lang)
        if groups and cosines.max() >= threshold:
            groups[int(cosines.argmax())].gaps.append(gap)
        else:
            first_vectors[len(groups)], languages[len(groups)] = vector, gap.lang
            groups.append(GapGroup([gap]))
    return sorted(groups, key=lambda group: (group.times, group.day), reverse=True)


def group_of(context: SiteContext, number: int) -> GapGroup | None:
    return next((g for g in group_gaps(context) if number in (gap.id for gap in g.gaps)), None)


def dismiss(context: SiteContext, number: int) -> bool:
    """Delete the group that holds this gap. False if there is none."""
    if group := group_of(context, number):
        context.store.gaps.remove(context.site, [gap.id for gap in group.gaps])
    return group is not None


def close_gaps(context: SiteContext, card: Card, gap_id: int) -> None:
    """Once a card is published, deletes the group of `gap_id` and gaps with the card's wording."""
    if not card.published:
        return
    if gap_id:
        dismiss(context, gap_id)
    wordings = [words(each) for each in (card.question, *card.also)]
    gaps = context.store.gaps.all(context.site, today())
    context.store.gaps.remove(
        context.site, [gap.id for gap in gaps if words(gap.question) in wordings]
    )


def export_gaps(groups: Iterable[GapGroup]) -> bytes:
    rows = [
        (rank, gap.question, gap.lang, gap.times, gap.day)
        for rank, group in enumerate(groups, 1)
        for gap in group.gaps
    ]
    return write_table([("group", "question", "language", "times asked", "last asked"), *rows])
