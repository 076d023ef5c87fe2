"""A retrieved passage, split into lines for judging and quoting, here or in the browser."""

from dataclasses import dataclass, replace

from tabside.answers.links import section_link, text_directive
from tabside.content.chunk import whole_section
from tabside.content.extract.formats import BINARY
from tabside.store.passages import PassageOnPage
from tabside.text.document import Layout
from tabside.text.passage import SentenceKind


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence, row or listing, with the white space after it."""

    text: str
    kind: SentenceKind
    block: int
    layout: Layout
    link: str
    """The text fragment to append to the candidate's URL, to link to this line."""


@dataclass(frozen=True)
class Candidate:
    id: int
    """The passages of one page have consecutive ids."""
    url: str
    title: str
    section: str
    context: str
    lang: str
    lines: list[Line]
    form: int | None
    card: bool

    @property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)

    @property
    def page(self) -> str:
        return self.url.partition("#")[0]


def candidate(stored: PassageOnPage) -> Candidate:
    """For a card, the candidate is the whole answer, headed by the wording that matched."""
    passage, url = stored.passage, section_link(stored)
    if stored.card:
        card = replace(stored.card, headings=(passage.section,))
        spans = whole_section(card, stored.lang).spans()
    else:
        spans = passage.spans()
    # A card's words are not on the page that it links to, and a file viewer finds no text.
    linked = not stored.card and not stored.page_url.lower().endswith(BINARY)
    lines, before = [], ""
    for text, sentence in spans:
        directive = text_directive(text, sentence, before, bool(passage.anchor)) if linked else ""
        link = directive and ("" if passage.anchor else "#") + directive
        lines.append(Line(text, sentence.kind, sentence.block, sentence.layout, link))
        before = "" if sentence.kind == "table" else text
    return Candidate(
        stored.id,
        url,
        stored.title,
        passage.section,
        passage.context,
        stored.lang,
        lines,
        stored.form,
        bool(stored.card),
    )


def parts(line: Line) -> list[str]:
    """What the judge can mark in a line: each value of a row, or else all of it."""
    return line.text.split("; ") if line.kind == "table" else [line.text]


def judged_parts(passage: Candidate) -> list[str]:
    return [passage.context, *(part for line in passage.lines for part in parts(line))]
