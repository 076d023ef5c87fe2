"""The unit that is searched, and the sentences in it that can be quoted."""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tabside.text.document import BlockKind, Layout

OPENING_WORDS = 8
BULLET = "• "

SentenceKind = BlockKind | Literal["heading"]


class Sentence(NamedTuple):
    """A span of a passage's text: a sentence, list item, table row, listing or heading."""

    start: int
    end: int
    kind: SentenceKind
    # Sentences of one paragraph, list or table share a number.
    block: int
    layout: Layout = Layout()
    # Whether a sentence further up the page starts with the same words.
    repeated: bool = False


@dataclass(frozen=True, slots=True)
class Passage:
    """`context` is the page's title and the headings above the text, capped in length."""

    context: str
    section: str
    anchor: str
    text: str
    sentences: tuple[Sentence, ...]

    @property
    def with_context(self) -> str:
        """The text as the models and the keyword index read it."""
        return f"{self.context}\n{self.text}"

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.with_context.encode()).hexdigest()

    def spans(self) -> list[tuple[str, Sentence]]:
        """The sentences with the white space after each, so that any run of them can be joined."""
        ends = [sentence.start for sentence in self.sentences[1:]] + [len(self.text)]
        return [(self.text[s.start : end], s) for s, end in zip(self.sentences, ends, strict=False)]


def opening_words(sentence: str) -> str:
    """The words by which a link finds a sentence on its page."""
    return " ".join(sentence.removeprefix(BULLET).split()[:OPENING_WORDS])
