"""A knowledge card: a question and the answer that the owner wrote for it."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from tabside.errors import TabsideError
from tabside.settings import language_tag
from tabside.sources import urls
from tabside.text.document import Block, Document, Section
from tabside.text.extract.page import tidy
from tabside.text.language import detect_language

MOST_WORDINGS = 10
_BULLET = re.compile(r"[-*•]\s+")
Wording = Annotated[str, Field(min_length=1, max_length=300)]


class Card(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    question: Wording
    answer: str = Field(max_length=10_000)
    lang: str
    published: bool = False
    also: tuple[Wording, ...] = Field((), max_length=MOST_WORDINGS)
    """Other ways in which visitors ask it."""
    link: str = Field("", max_length=2000)
    """The page to show as its source."""

    @classmethod
    def written(
        cls, question: str, answer: str, lang: str = "", also: str = "", **more: Any
    ) -> Self:
        """From what the owner typed. `also` has one wording a line."""
        question, answer = tidy(question), "\n".join(map(tidy, answer.splitlines())).strip()
        if not question:
            raise TabsideError("A card needs a question")
        if more.get("published") and not answer:
            raise TabsideError("A card needs an answer before it can be published")
        wordings = dict.fromkeys(filter(None, map(tidy, also.splitlines())))
        try:
            return cls(
                question=question,
                answer=answer,
                lang=lang.strip() or detect_language(f"{question} {answer}"),
                also=tuple(each for each in wordings if each != question),
                **more,
            )
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ")
            raise TabsideError(f"The card's {problem['loc'][0]}: {reason}") from None

    _lang = field_validator("lang")(language_tag)

    @field_validator("link")
    @classmethod
    def _is_a_web_address(cls, link: str) -> str:
        if (link := link.strip()) and not urls.normalise(link):
            raise ValueError(f"{link!r} does not start with http:// or https://")
        return link

    def document(self, url: str) -> Document:
        """Each wording heads the answer once, as in an FAQ."""
        blocks = tuple(map(_block, re.split(r"\n{2,}", self.answer)))
        sections = (Section((wording,), "", blocks) for wording in (self.question, *self.also))
        return Document(url, self.question, self.lang, tuple(sections))


def _block(text: str) -> Block:
    lines = text.split("\n")
    if all(map(_BULLET.match, lines)):
        return Block("list", tuple(_BULLET.sub("", line, count=1) for line in lines))
    return Block("paragraph", tuple(lines))
