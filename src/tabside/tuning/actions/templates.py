"""The notation of a phrasing, such as `(make|paint) {item} {color} [please]`."""

from dataclasses import dataclass
from typing import Any

from lark import Lark, Transformer, UnexpectedInput, v_args

_GRAMMAR = r"""
    options: sequence ("|" sequence)*
    sequence: (text | "(" options ")" | optional | mention | number | slot | trait | extra)*
    text: TEXT
    optional: "[" options "]"
    mention: "<" NAME ">"
    number: "<" INT ".." INT ">"
    slot: "{" NAME [":" NAME] ["=" VALUE] "}"
    trait: "{@" (NAME | "=" VALUE) "}"
    extra: "@" NAME "(" options ")"

    TEXT: /(\\.|[^()\[\]<>{}|@\\])+/
    NAME: /[^\W\d][\w.-]*/
    INT: /\d+/
    VALUE: /[^}]+/
"""


@dataclass(frozen=True, slots=True)
class Alternatives:
    sequences: "tuple[tuple[Part, ...], ...]"


@dataclass(frozen=True, slots=True)
class Mention:
    """Words from a list or a table, which set nothing unless they hold slots."""

    source: str


@dataclass(frozen=True, slots=True)
class Slot:
    """Sets an argument to words drawn from `source`, or to `value` without adding words."""

    argument: str
    source: str | None
    value: str | None


@dataclass(frozen=True, slots=True)
class Trait:
    """Describes a reference's target with words from `source`, or with an unsaid `word`."""

    source: str | None
    word: str | None


@dataclass(frozen=True, slots=True)
class ExtraCall:
    """One more call, whose arguments are set within."""

    tool: str
    body: Alternatives


Part = str | range | Alternatives | Mention | Slot | Trait | ExtraCall


@v_args(inline=True)
class _Builder(Transformer[Any, Alternatives]):
    def options(self, *sequences: tuple[Part, ...]) -> Alternatives:
        return Alternatives(sequences)

    def sequence(self, *parts: Part) -> tuple[Part, ...]:
        return parts

    def text(self, text: str) -> str:
        return "\\".join(part.replace("\\", "") for part in text.split("\\\\"))

    def optional(self, options: Alternatives) -> Alternatives:
        return Alternatives(options.sequences + ((),) * len(options.sequences))

    def mention(self, name: str) -> Mention:
        return Mention(str(name))

    def number(self, first: str, second: str) -> range:
        low, high = sorted([int(first), int(second)])
        return range(low, high + 1)

    def slot(self, *tokens: str | None) -> Slot:
        argument, source, value = (token and str(token) for token in tokens)
        return Slot(str(argument), source, value)

    def trait(self, token: Any) -> Trait:
        return Trait(str(token), None) if token.type == "NAME" else Trait(None, str(token))

    def extra(self, tool: str, body: Alternatives) -> ExtraCall:
        return ExtraCall(str(tool), body)


_PARSER = Lark(_GRAMMAR, start="options", parser="lalr", transformer=_Builder())


def parse(template: str) -> Alternatives:
    """Raises ValueError if it is malformed."""
    try:
        parsed: Any = _PARSER.parse(template)
    except UnexpectedInput as error:
        raise ValueError(f"a bracket or sign is amiss near column {error.column}") from None
    assert isinstance(parsed, Alternatives)
    return parsed


def walk(options: Alternatives) -> list[Part]:
    """Every part, at any depth."""
    parts = [part for sequence in options.sequences for part in sequence]
    bodies = [part.body if isinstance(part, ExtraCall) else part for part in parts]
    return parts + [
        inner for body in bodies if isinstance(body, Alternatives) for inner in walk(body)
    ]
