"""What is asked of a site and what it replies, over HTTP and on the command line."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from tabside.answers.blocks import QuoteBlock
from tabside.models.pairs import Intent
from tabside.settings import MAX_QUESTION_LENGTH


def _primary_tag(tag: str | None) -> str | None:
    """The language without its region or script. None if it is no language tag."""
    primary = re.split("[-_]", tag or "")[0].strip().lower()
    return primary if re.fullmatch("[a-z]{1,8}", primary) else None


Language = Annotated[str | None, Field(max_length=35), AfterValidator(_primary_tag)]
QuestionText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_LENGTH)
]


class Turn(BaseModel):
    question: str = Field(max_length=MAX_QUESTION_LENGTH)
    answer: str = Field(default="", max_length=10_000)


class Place(BaseModel):
    """Where on the site to look."""

    prefix: str = Field(
        default="",
        max_length=2000,
        pattern="^(/|$)",
        description="Only pages under this path may answer, such as /docs/",
    )
    page: str = Field(
        default="",
        max_length=2000,
        description="The path that the visitor is reading, which picks the version of the docs",
    )


class Question(Place):
    question: QuestionText
    history: list[Turn] = Field(
        default=[], max_length=100, description="Earlier exchanges, oldest first"
    )
    lang: Language = Field(default=None, description="The language to search, if it is known")
    page_lang: Language = Field(default=None, description="The language to assume if it is unclear")
    rewritten: QuestionText | None = Field(
        default=None, description="A follow-up question reworded to stand alone"
    )


class SearchRequest(Question):
    limit: int | None = Field(default=None, ge=1, le=50)
    per_page: int | None = Field(default=None, ge=1, le=50)
    rerank: bool = Field(default=True, description="False is quicker, and a little less exact")


class AskRequest(Question):
    evidence: bool = Field(
        default=False, description="Also return sentences for a model to write from"
    )
    vector: bool = Field(default=False, description="Also return the question's vector")
    counted: bool = Field(default=True, description="Whether it counts in the overview and gaps")


class Source(BaseModel):
    url: str
    title: str
    section: str = Field(description="The heading that the text stands under, or empty")
    text: str


class Excerpt(Source):
    blocks: list[QuoteBlock]


class FoundPassage(Source):
    score: float
    lang: str


class SearchReply(BaseModel):
    passages: list[FoundPassage]


class ScoredSentence(BaseModel):
    text: str
    score: float
    quoted: bool = Field(description="Whether it is the decisive sentence, or in its list")


class Evidence(BaseModel):
    """One passage that bears on the question."""

    url: str
    title: str
    section: str
    lang: str
    sentences: list[ScoredSentence] = Field(description="In the page's order")
    heading: str = Field(description="The page's title and the headings above it")
    text: str = Field(description="All of it, without its headings")
    card: bool
    quote: Excerpt = Field(description="What a reply would show of it")


class QuestionVector(BaseModel):
    embedding: str = Field(
        description="The id of the embedder's weights. Compare only vectors with the same id"
    )
    values: list[float] = Field(description="Of unit length")
    recall_above: float = Field(description="The cosine above which two questions are alike")


class Reply(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    status: Literal["answered", "not_found"]
    tier: Literal["quote"] = "quote"
    intent: Intent = "question"
    text: str
    blocks: list[QuoteBlock] = Field(default=[], description="The quote, as its page lays it out")
    sources: list[Source] = Field(default=[], description="Empty when there is no answer")
    lang: str
    confidence: float = Field(default=0, description="That the site answers it, from 0 to 1")
    nearest: list[Excerpt] = Field(default=[], description="The next closest sections")
    contact: str = Field(default="", description="How to reach the owner, if that is needed")
    evidence: list[Evidence] = Field(default=[], description="If asked for, best first")
    follow_up: bool = Field(default=False, description="Whether it was read with earlier questions")
    vector: QuestionVector | None = None
    form: int | None = Field(default=None, description="An authorised form that may be meant")


def describe_problem(problem: Mapping[str, Any]) -> str:
    """A Pydantic validation error as one line, without the input that caused it."""
    if problem["type"] == "json_invalid":
        return "The request is not valid JSON"
    where = ".".join(str(part) for part in problem["loc"] if part != "body")
    return f"{where or 'The request must be JSON, sent as application/json'}: {problem['msg']}"
