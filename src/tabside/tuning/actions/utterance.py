"""Turns phrasings into one command and the calls that it stands for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from tabside.actions.schema import REF, Schema
from tabside.errors import TabsideError
from tabside.tuning.actions.phrasings import ANY_WORD, THING, Phrasing, Phrasings, references
from tabside.tuning.actions.templates import Alternatives, ExtraCall, Mention, Slot, Trait
from tabside.tuning.noise import Piece

IT = "it"
AGAIN = "again"
"""The list of phrases, such as "it", that refer to the thing just mentioned."""
_MIN_HINT_SCORE = 0.4


class NoMatchingThingError(Exception):
    """The app's state has nothing that the phrasing can describe."""


@dataclass(frozen=True, slots=True)
class Thing:
    id: str
    label: str
    words: frozenset[str]

    @classmethod
    def of(cls, thing: dict[str, Any]) -> "Thing":
        hints = [word for word, fit in thing.get("hints", {}).items() if fit >= _MIN_HINT_SCORE]
        names = [thing["kind"], *thing.get("traits", ()), *thing.get("aliases", ()), *hints]
        label = " ".join((thing.get("label") or "").split())
        return cls(thing["id"], label, frozenset(" ".join(names).split()))


@dataclass
class _Reference:
    thing: Thing | None
    words: list[str] = field(default_factory=list)
    by_label: bool = False
    certain: bool = True
    """Whether its words must lead to `thing` and no other."""


@dataclass
class Utterance:
    language: Phrasings
    schemas: dict[str, Schema]
    things: Sequence[Thing]
    common_words: Sequence[str]
    random: Random
    pieces: list[Piece] = field(default_factory=list)
    calls: list[dict[str, Any]] = field(default_factory=list)
    meant: list[str] = field(default_factory=list)
    vague: bool = False
    _has_clause: bool = False
    _tool: str = ""

    def add(self, tool: str, line: Phrasing) -> None:
        first = len(self.calls)
        try:
            self._call(tool, line.template)
        except TabsideError as error:
            raise TabsideError(f"{line.where}: {error}") from None
        own = self.calls[first:]
        for call in own:
            self._complete(call, own)
        self._has_clause = True

    def add_words(self, name: str) -> None:
        """Appends a phrase from the named list, if the language has that list."""
        if self.language.lists.get(name):
            self.pieces.append(Piece(" "))
            self._draw(name, {}, None)
            self.pieces.append(Piece(" "))

    def _call(self, tool: str, template: Alternatives) -> None:
        arguments: dict[str, str] = {}
        # Slots in the phrasings of nothing() and cannot() supply words but set no argument.
        self.calls.append({"name": tool, "arguments": arguments if tool in self.schemas else {}})
        outer, self._tool = self._tool, tool
        self._say(template, arguments, None)
        self._tool = outer

    def _complete(self, call: dict[str, Any], siblings: list[dict[str, Any]]) -> None:
        """Fills in missing required arguments: "it" for a reference, or else a sibling's value."""
        if not (schema := self.schemas.get(call["name"])):
            return
        arguments, properties = call["arguments"], schema["properties"]
        for key in (key for key in schema["required"] if key not in arguments):
            shared = [each["arguments"][key] for each in siblings if key in each["arguments"]]
            if properties[key].get(REF):
                arguments[key] = IT
            elif shared:
                arguments[key] = shared[0]
        for key, value in arguments.items():
            if isinstance(value, str) and properties.get(key, {}).get("type", "string") != "string":
                arguments[key] = _parsed(value)

    def _say(
        self, options: Alternatives, arguments: dict[str, str], ref: _Reference | None
    ) -> None:
        for part in self.random.choice(options.sequences):
            match part:
                case str():
                    self.pieces.append(Piece(part))
                case range():
                    self.pieces.append(Piece(str(self.random.choice(part)), exact=True))
                case Alternatives():
                    self._say(part, arguments, ref)
                case Mention():
                    self._draw(part.source, arguments, ref)
                case Slot():
                    # A second slot adds to the first, as digits do to a minus sign.
                    value = part.value or self._fill(part)
                    arguments[part.argument] = arguments.get(part.argument, "") + value
                case Trait():
                    self._describe(part, ref or _Reference(self._any_thing()))
                case ExtraCall():
                    self._call(part.tool, part.body)

    def _draw(self, source: str, arguments: dict[str, str], ref: _Reference | None) -> str | None:
        """Says something from a list or a table. Returns the value of a table's row."""
        if table := self.language.tables.get(source):
            value = self.random.choice(list(table))
            self._say(self.random.choice(table[value]).template, arguments, ref)
            return value
        if source in ANY_WORD and source not in self.language.lists:
            word = self.random.choice(self.common_words)
            self.pieces.append(Piece(word.capitalize() if source == "Word" else word))
        else:
            self._say(self._line_of(source).template, arguments, ref)
        return None

    def _line_of(self, source: str) -> Phrasing:
        if not (lines := self.language.lists.get(source)):
            raise TabsideError(f"there is no list {source}")
        return self.random.choice(lines)

    def _fill(self, slot: Slot) -> str:
        # A name may be a reference in one tool and not in the next.
        own = self.schemas.get(self._tool, {}).get("properties", {}).get(slot.argument)
        if not (own.get(REF) if own else slot.argument in references(self.schemas)):
            return self._value(slot.source or slot.argument)
        earlier = self._has_clause and self.language.lists.get(AGAIN)
        again = earlier and not slot.source and self.random.random() < 0.5
        return self._refer(AGAIN if again else slot.source or THING)

    def _value(self, source: str) -> str:
        start = len(self.pieces)
        if (value := self._draw(source, {}, None)) is None:
            value = " ".join("".join(piece.text for piece in self.pieces[start:]).split())
            self.pieces[start:] = [Piece(value, exact=True)]
        return value

    def _any_thing(self) -> Thing | None:
        return self.random.choice(self.things) if self.things else None

    def _refer(self, source: str) -> str:
        line, start = self._line_of(source), len(self.pieces)
        # Another thing is tried before another line, so that lines keep their weights.
        for thing in self.random.sample(self.things, len(self.things)) or [None]:  # type: ignore[list-item]
            try:
                self._say(line.template, {}, ref := _Reference(thing))
            except NoMatchingThingError:
                del self.pieces[start:]
                continue
            if ref.certain and thing and ref.words:
                self.meant.append(thing.id)
            return thing.id if thing and ref.by_label and ref.certain else " ".join(ref.words) or IT
        raise NoMatchingThingError

    def _describe(self, trait: Trait, ref: _Reference) -> None:
        if trait.word:
            ref.words.append(trait.word)
            ref.certain = False
        elif trait.source in ("label", "part"):
            self._quote(ref, whole=trait.source == "label")
        elif table := self.language.tables.get(trait.source or ""):
            known = ref.thing.words if ref.thing else frozenset()
            if not (fitting := [value for value in table if known.issuperset(value.split())]):
                raise NoMatchingThingError
            ref.words.append(value := self.random.choice(fitting))
            self._say(self.random.choice(table[value]).template, {}, ref)
        else:
            ref.words.append(self._value(trait.source or ""))
            ref.certain, self.vague = False, True

    def _quote(self, ref: _Reference, whole: bool) -> None:
        if not ref.thing or not (words := ref.thing.label.split()):
            raise NoMatchingThingError
        if not whole:
            start = self.random.choices(range(len(words)), [len(word) ** 3 for word in words])[0]
            words = words[start : start + self.random.choice([1, 1, 2])]
        said = " ".join(words)
        ref.words.append(said := said.lower() if self.random.random() < 0.3 else said)
        self.pieces.append(Piece(said, exact=True))
        # If several labels contain the words, pass the words on, so that the app asks which is
        # meant.
        holders = [thing for thing in self.things if said.lower() in thing.label.lower()]
        ref.by_label = whole or len(holders) == 1
        if not ref.by_label:
            ref.certain, self.vague = False, True


def _parsed(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        # Running the case names the argument that it does not suit.
        return value
