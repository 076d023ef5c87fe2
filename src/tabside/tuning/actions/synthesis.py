"""Makes up commands for an app's states, with the calls that each should lead to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt
from random import Random
from typing import Any, NamedTuple

from tabside.actions.declare import RESERVED
from tabside.actions.schema import Schema
from tabside.tuning.actions.phrasings import Phrasing, Phrasings
from tabside.tuning.actions.utterance import NoMatchingThingError, Thing, Utterance
from tabside.tuning.noise import add_typing_noise

_HELD_OUT_SHARE = 0.05
_MIN_PHRASINGS_TO_HOLD_OUT = 5
_STATES_TRIED = 12
# How often a command has one, two or three clauses.
_CLAUSES = {1: 78, 2: 18, 3: 4}
_OPENING_RATE, _ENDING_RATE = 0.25, 0.18


class Draft(NamedTuple):
    """A case that has not been run yet. web/src/actions/dry-run.ts explains the fields."""

    state: int
    say: str
    calls: list[dict[str, Any]] | str
    meant: list[str]
    vague: bool
    where: str


def hold_out(languages: list[Phrasings], random: Random) -> tuple[list[Phrasings], list[Phrasings]]:
    """Splits each tool's phrasings into those to learn from and those to be tested on."""
    training, testing = [], []
    for language in languages:
        kept, held_out = {}, {}
        for tool, lines in language.commands.items():
            # Never hold out a weighted line, since the weight says that it must be learnt.
            plain = [line for line in lines if sum(line is each for each in lines) == 1]
            count = (
                ceil(len(plain) * _HELD_OUT_SHARE)
                if len(plain) >= _MIN_PHRASINGS_TO_HOLD_OUT
                else 0
            )
            held_out[tool] = random.sample(plain, count)
            kept[tool] = [line for line in lines if all(line is not s for s in held_out[tool])]
        training.append(replace(language, commands=kept))
        testing.append(replace(language, commands=held_out))
    return training, testing


class _PhrasingSampler:
    """Draws tools by the square root of their number of phrasings, so rare tools still appear."""

    def __init__(self, commands: dict[str, list[Phrasing]]) -> None:
        self.commands = {tool: lines for tool, lines in commands.items() if lines}
        self._weights = [sqrt(len(lines)) for lines in self.commands.values()]

    def draw(self, random: Random) -> tuple[str, Phrasing]:
        [tool] = random.choices(list(self.commands), self._weights)
        return tool, random.choice(self.commands[tool])


@dataclass(frozen=True)
class Synthesiser:
    schemas: dict[str, Schema]
    things: Sequence[Sequence[Thing]]
    """The things in each state."""
    common_words: Sequence[str]
    random: Random

    def drafts(self, languages: list[Phrasings]) -> Iterator[Draft | str]:
        """Yields drafts for ever. For a phrasing that fits no state, it yields its location."""
        by_language = [
            (each, _PhrasingSampler(each.commands), _joinable(each)) for each in languages
        ]
        weights = [sum(map(len, each.commands.values())) for each in languages]
        while any(weights):
            [(language, every, joinable)] = self.random.choices(by_language, weights)
            [count] = self.random.choices(list(_CLAUSES), list(_CLAUSES.values()))
            joined = count > 1 and joinable.commands and "and" in language.lists
            samplers = [joinable] * count if joined else [every]
            yield self._draft(language, [sampler.draw(self.random) for sampler in samplers])

    def _draft(self, language: Phrasings, clauses: list[tuple[str, Phrasing]]) -> Draft | str:
        where = clauses[0][1].where if len(clauses) == 1 else ""
        for state in self.random.choices(range(len(self.things)), k=_STATES_TRIED):
            utterance = Utterance(
                language, self.schemas, self.things[state], self.common_words, self.random
            )
            try:
                self._compose(utterance, clauses)
            except NoMatchingThingError:
                continue
            say = add_typing_noise(utterance.pieces, self.random)
            return Draft(state, say, utterance.calls, utterance.meant, utterance.vague, where)
        return where

    def _compose(self, utterance: Utterance, clauses: list[tuple[str, Phrasing]]) -> None:
        if not clauses[0][1].alone and self.random.random() < _OPENING_RATE:
            utterance.add_words("before")
        for at, clause in enumerate(clauses):
            if at:
                utterance.add_words("and")
            utterance.add(*clause)
        if self.random.random() < _ENDING_RATE:
            utterance.add_words("after")


def _joinable(language: Phrasings) -> _PhrasingSampler:
    actions = {tool: lines for tool, lines in language.commands.items() if tool not in RESERVED}
    return _PhrasingSampler(
        {tool: [each for each in lines if not each.alone] for tool, lines in actions.items()}
    )
