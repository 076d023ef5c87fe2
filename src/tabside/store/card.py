"""A knowledge card: a question and the answer that the owner wrote for it."""

import re
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tabside.settings import language_tag
from tabside.text.document import Block, Document, Section

MAX_WORDINGS = 10
_BULLET = re.compile(r"[-*•]\s+")
Wording = Annotated[str, Field(min_length=1, max_length=300)]


class Card(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    question: Wording
    answer: str = Field(max_length=10_000)
    lang: str
    published: bool = False
    also: tuple[Wording, ...] = Field((), max_length=MAX_WORDINGS)
    """Other ways in which visitors ask it."""
    link: str = Field("", max_length=2000)
    """The page to show as its source."""

    _lang = field_validator("lang")(language_tag)

    def document(self, url: str) -> Document:
        """The card as a page, with one section for each wording, all holding the same answer."""
        blocks = tuple(map(_block, re.split(r"\n{2,}", self.answer)))
        sections = (Section((wording,), "", blocks) for wording in (self.question, *self.also))
        return Document(url, self.question, self.lang, tuple(sections))


def _block(text: str) -> Block:
    lines = text.split("\n")
    if all(map(_BULLET.match, lines)):
        return Block("list", tuple(_BULLET.sub("", line, count=1) for line in lines))
    return Block("paragraph", tuple(lines))
