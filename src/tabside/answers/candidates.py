"""A passage with everything that judging and quoting it take. A browser gets the same."""

from dataclasses import dataclass, replace

from tabside.answers.links import section_link, text_directive
from tabside.content.chunk import whole_section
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
    """What to add to the candidate's address to land here."""


@dataclass(frozen=True)
class Candidate:
    id: int
    """A page's passages have consecutive ones."""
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


def candidate(located: PassageOnPage) -> Candidate:
    """A card is whole, under the wording by which it was found."""
    passage, url = located.passage, section_link(located)
    if located.card:
        card = replace(located.card, headings=(passage.section,))
        spans = whole_section(card, located.lang).spans()
    else:
        spans = passage.spans()
    # A card's words are not on the page that it links to, and a PDF viewer finds no text.
    linked = not located.card and not located.page_url.lower().endswith(".pdf")
    lines, before = [], ""
    for text, sentence in spans:
        directive = text_directive(text, sentence, before, bool(passage.anchor)) if linked else ""
        link = directive and ("" if passage.anchor else "#") + directive
        lines.append(Line(text, sentence.kind, sentence.block, sentence.layout, link))
        before = "" if sentence.kind == "table" else text
    return Candidate(
        located.id,
        url,
        located.title,
        passage.section,
        passage.context,
        located.lang,
        lines,
        located.form,
        bool(located.card),
    )


def parts(line: Line) -> list[str]:
    """What the judge can mark in a line: each value of a row, or else all of it."""
    return line.text.split("; ") if line.kind == "table" else [line.text]


def judged_parts(passage: Candidate) -> list[str]:
    return [passage.context, *(part for line in passage.lines for part in parts(line))]
