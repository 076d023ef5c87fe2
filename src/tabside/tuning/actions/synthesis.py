"""Makes up commands for an app's states, with the calls that each should lead to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt
from random import Random
from typing import Any, NamedTuple

from tabside.actions.declare import RESERVED
from tabside.actions.schema import Schema
from tabside.tuning.actions.phrasings import Phrasing, Phrasings
from tabside.tuning.actions.utterance import Thing, UnfitError, Utterance
from tabside.tuning.noise import typed

_HELD_OUT = 0.05
_FEWEST_TO_SPARE = 5
_STATES_TRIED = 12
# How often a command has one, two or three clauses.
_CLAUSES = {1: 78, 2: 18, 3: 4}
_OPENINGS, _ENDINGS = 0.25, 0.18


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
    taught, held = [], []
    for language in languages:
        kept, spared = {}, {}
        for tool, lines in language.commands.items():
            # A line with a weight is one that its writer wants learnt.
            plain = [line for line in lines if sum(line is each for each in lines) == 1]
            count = ceil(len(plain) * _HELD_OUT) if len(plain) >= _FEWEST_TO_SPARE else 0
            spared[tool] = random.sample(plain, count)
            kept[tool] = [line for line in lines if all(line is not s for s in spared[tool])]
        taught.append(replace(language, commands=kept))
        held.append(replace(language, commands=spared))
    return taught, held


class _Urn:
    """A tool's chance grows with its phrasings, but more slowly, so that no tool is drowned."""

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
    """Those of each state."""
    common_words: Sequence[str]
    random: Random

    def drafts(self, languages: list[Phrasings]) -> Iterator[Draft | str]:
        """Without end. For a phrasing that fitted no state, gives where it stands."""
        voices = [(each, _Urn(each.commands), _joinable(each)) for each in languages]
        weights = [sum(map(len, each.commands.values())) for each in languages]
        while any(weights):
            [(language, every, joinable)] = self.random.choices(voices, weights)
            [count] = self.random.choices(list(_CLAUSES), list(_CLAUSES.values()))
            joined = count > 1 and joinable.commands and "and" in language.lists
            urns = [joinable] * count if joined else [every]
            yield self._draft(language, [urn.draw(self.random) for urn in urns])

    def _draft(self, language: Phrasings, clauses: list[tuple[str, Phrasing]]) -> Draft | str:
        where = clauses[0][1].where if len(clauses) == 1 else ""
        for state in self.random.choices(range(len(self.things)), k=_STATES_TRIED):
            said = Utterance(
                language, self.schemas, self.things[state], self.common_words, self.random
            )
            try:
                self._speak(said, clauses)
            except UnfitError:
                continue
            say = typed(said.pieces, self.random)
            return Draft(state, say, said.calls, said.meant, said.vague, where)
        return where

    def _speak(self, said: Utterance, clauses: list[tuple[str, Phrasing]]) -> None:
        if not clauses[0][1].alone and self.random.random() < _OPENINGS:
            said.add_words("before")
        for at, clause in enumerate(clauses):
            if at:
                said.add_words("and")
            said.add(*clause)
        if self.random.random() < _ENDINGS:
            said.add_words("after")


def _joinable(language: Phrasings) -> _Urn:
    actions = {tool: lines for tool, lines in language.commands.items() if tool not in RESERVED}
    return _Urn(
        {tool: [each for each in lines if not each.alone] for tool, lines in actions.items()}
    )
