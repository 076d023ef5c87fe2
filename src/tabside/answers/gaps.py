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

LONGEST = 300
_MASKS = (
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


def masked(question: str) -> str:
    question = " ".join(unicodedata.normalize("NFKC", question).split())
    for pattern, mask in _MASKS:
        question = pattern.sub(mask, question)
    return question if len(question) <= LONGEST else question[: LONGEST - 1] + "…"


def keep_gap(context: SiteContext, question: str, lang: str) -> None:
    if context.site.settings.gaps:
        context.store.gaps.add(context.site, masked(question), lang, today())


def embed_gaps(context: SiteContext) -> None:
    """Give each gap a vector from the site's present embedding model."""
    if not (index := context.store.indexes.live(context.site.id)):
        return
    if waiting := context.store.gaps.without_vector(context.site, index.weights):
        embedder = encoders.embedder_of(index)
        vectors = dict(zip(waiting, embed_questions([*waiting.values()], embedder), strict=True))
        context.store.gaps.set_vectors(index.weights, vectors)


def groups(context: SiteContext) -> list[GapGroup]:
    """The most asked first. A question joins the group whose first question is closest."""
    embed_gaps(context)
    index, gaps = (
        context.store.indexes.live(context.site.id),
        context.store.gaps.all(context.site, today()),
    )
    if not index:
        return [GapGroup([gap]) for gap in gaps]
    alike = encoders.embedder_of(index).profile.alike
    found: list[GapGroup] = []
    heads = np.zeros((len(gaps), index.dimensions), np.float32)
    # A card has one language, so a group has too.
    languages = np.empty(len(gaps), "U16")
    for gap in gaps:
        vector = gap.vector if gap.weights == index.weights else np.zeros(index.dimensions)
        cosines = (heads[: len(found)] @ vector) * (languages[: len(found)] == gap.lang)
        if found and cosines.max() >= alike:
            found[int(cosines.argmax())].gaps.append(gap)
        else:
            heads[len(found)], languages[len(found)] = vector, gap.lang
            found.append(GapGroup([gap]))
    return sorted(found, key=lambda group: (group.times, group.day), reverse=True)


def group_of(context: SiteContext, number: int) -> GapGroup | None:
    return next((g for g in groups(context) if number in (gap.id for gap in g.gaps)), None)


def dismiss(context: SiteContext, number: int) -> bool:
    """Delete the group that holds this gap. False if there is none."""
    if group := group_of(context, number):
        context.store.gaps.remove(context.site, [gap.id for gap in group.gaps])
    return group is not None


def close_gaps(context: SiteContext, card: Card, written_for: int) -> None:
    """A published card closes the group that it was written for, and gaps in its very words."""
    if not card.published:
        return
    if written_for:
        dismiss(context, written_for)
    wordings = [words(each) for each in (card.question, *card.also)]
    gaps = context.store.gaps.all(context.site, today())
    context.store.gaps.remove(
        context.site, [gap.id for gap in gaps if words(gap.question) in wordings]
    )


def export_gaps(found: Iterable[GapGroup]) -> bytes:
    rows = [
        (rank, gap.question, gap.lang, gap.times, gap.day)
        for rank, group in enumerate(found, 1)
        for gap in group.gaps
    ]
    return write_table([("group", "question", "language", "times asked", "last asked"), *rows])
