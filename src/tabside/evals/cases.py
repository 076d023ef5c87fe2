"""The questions of an evaluation, and which of them a run asks."""

import hashlib
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol, TypeVar, get_args

from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from tabside.answers.messages import Language, Question
from tabside.errors import TabsideError
from tabside.models.pairs import INTENTS
from tabside.text.rows import read_rows
from tabside.text.spreadsheets import RowError

CaseKind = Literal["answerable", "uncovered", "off-topic", "trap", "chat", "unlabelled"]
KINDS: tuple[CaseKind, ...] = get_args(CaseKind)


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


# A blank phrase would be found in every reply.
Phrase = Annotated[str, StringConstraints(pattern=r"\S")]
Phrases = Annotated[list[Phrase], BeforeValidator(_as_list)]
AcceptedAnswers = Annotated[
    list[Annotated[Phrases, Field(min_length=1)]], BeforeValidator(_as_list)
]


class QuestionCase(Question):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    line: int
    id: str = ""
    kind: CaseKind
    type: str = ""
    answers: AcceptedAnswers = Field([])
    """The accepted answers, each as the phrases that must all appear."""
    rejects: Phrases = Field([])
    pages: Phrases = Field([])
    reference: str = ""
    """An answer for the report's reader. It is not scored."""
    reply_lang: Language = None

    def asked(self) -> dict[str, Any]:
        """What is sent to the site."""
        return self.model_dump(include={"question", "history", "lang"}, exclude_none=True)

    @property
    def key(self) -> str:
        """Identifies the question without its labels, so a saved reply survives relabelling."""
        return hashlib.sha256(repr(self.asked()).encode()).hexdigest()[:16]


def read_cases(path: Path) -> list[QuestionCase]:
    try:
        cases = [_case(line, row) for line, row in read_rows(path)]
    except RowError as error:
        raise TabsideError(f"{path}, {error}") from None
    if not cases:
        raise TabsideError(f"There are no questions in {path}")
    return cases


def _case(line: int, row: dict[str, Any]) -> QuestionCase:
    row = {name: value for name, value in row.items() if value not in (None, "", [])}
    kind = row.get("kind", "answerable" if row.keys() & {"answers", "pages"} else "unlabelled")
    try:
        case = QuestionCase.model_validate(
            row | {"line": line, "kind": re.sub(r"[\s_]+", "-", str(kind).strip().lower())}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        blank = problem["type"] == "string_pattern_mismatch"
        reason = "An entry is blank" if blank else problem["msg"]
        raise RowError(line, f"{problem['loc'][0]}: {reason}") from None
    if case.kind == "chat" and case.type not in INTENTS[1:]:
        raise RowError(line, f"type: a chat row needs one of {', '.join(INTENTS[1:])}")
    return case


class Numbered(Protocol):
    line: int

    @property
    def kind(self) -> str: ...


AnyCase = TypeVar("AnyCase", bound=Numbered)


def sample(cases: Sequence[AnyCase], size: int) -> list[AnyCase]:
    """A fixed sample, stratified by kind. A larger sample contains every smaller one."""
    position: dict[int, float] = {}
    for kind in dict.fromkeys([*KINDS, *(case.kind for case in cases)]):
        lines = [case.line for case in cases if case.kind == kind]
        random.Random(0).shuffle(lines)
        position |= {line: (rank + 0.5) / len(lines) for rank, line in enumerate(lines)}
    chosen = set(sorted(position, key=position.__getitem__)[:size])
    return [case for case in cases if case.line in chosen]


def shard(cases: Sequence[AnyCase], part: str) -> list[AnyCase]:
    """Every Nth row from the Ith on, for a `part` written as I/N."""
    match = re.fullmatch(r"(\d+)/(\d+)", part)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise TabsideError(f"--shard takes I/N with I from 1 to N, such as 2/4, not {part!r}")
    return list(cases[int(match[1]) - 1 :: int(match[2])])
