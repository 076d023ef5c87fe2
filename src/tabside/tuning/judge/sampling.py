"""Draws what each training step shows the judge, differently on every pass."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from tabside.models.pairs import INTENTS, LANGUAGES, Pair, PairEncoder
from tabside.tuning.judge.cases import JudgeCase, SiteCases, SmallTalk
from tabside.tuning.noise import Piece, add_typing_noise

GROUP_SIZE = 8
_TYPO_RATE, _ANSWER_REMOVED_RATE, _NEEDLESS_CONTEXT_RATE, _IN_CONVERSATION_RATE = (
    0.35,
    0.2,
    0.08,
    0.4,
)
_TALK_SHARE, _FOLLOW_UP_SHARE = 0.55, 0.12
# The next question is often about the same page, which is the hard case to tell from a follow-up.
_NEIGHBOURS = 12

CaseIndex = tuple[SiteCases, int]


class PassageGroup(NamedTuple):
    """One question with several passages. If any of them answers, it is the first."""

    pairs: list[Pair]
    parts: list[int]
    """The decisive parts of the first passage. Empty if it does not answer."""


class LabelledMessage(NamedTuple):
    pair: Pair
    follows: bool
    intent: int
    language: int


def cases_in_languages(sites: Sequence[SiteCases], languages: Sequence[str]) -> list[CaseIndex]:
    """The cases in these languages, or all cases if `languages` is empty."""
    return [
        (site, at)
        for site in sites
        for at, case in enumerate(site.cases)
        if not languages or {site.lang, case.lang} <= {*languages}
    ]


class Sampler:
    def __init__(
        self, pairs: PairEncoder, sites: Sequence[SiteCases], talk: Sequence[SmallTalk], seed: int
    ) -> None:
        self._pairs, self._talk, self._random = pairs, talk, Random(seed)
        self._tokens: dict[tuple[str, int], list[list[int]]] = {}
        self._cases = [(site, at) for site in sites for at in range(len(site.cases))]
        self._follow_ups = [(site, at) for site, at in self._cases if site.cases[at].earlier]

    def shuffled(self, cases: Sequence[CaseIndex]) -> list[CaseIndex]:
        return self._random.sample(cases, len(cases))

    def group(self, site: SiteCases, at: int) -> PassageGroup:
        case, random = site.cases[at], self._random
        earlier = case.earlier
        if not earlier and random.random() < _NEEDLESS_CONTEXT_RATE:
            earlier = self._neighbour(site, at).exchange
        question = self._pairs.question(self._maybe_add_noise(case.message), earlier)
        answering = {answer.passage for answer in case.answers}
        others = [found.passage for found in case.found if found.passage not in answering]
        # The higher that search ranks a passage, the likelier it is drawn.
        draws = {
            other: random.expovariate((rank + 1.5) ** -1.5) for rank, other in enumerate(others)
        }
        passages, parts = sorted(draws, key=draws.__getitem__), list[int]()
        texts = [self._parts(site, each) for each in passages[:GROUP_SIZE]]
        if case.answers:
            passage, parts = random.choice(case.answers)
            answer = self._parts(site, passage)
            spare = [at for at in range(1, len(answer)) if at not in parts]
            # Without its decisive part a passage is still on the topic, and seldom answers.
            if len(spare) > 2 and random.random() < _ANSWER_REMOVED_RATE:
                texts.insert(0, _without(answer, parts))
                answer = _without(answer, [random.choice(spare)])
            texts.insert(0, answer)
        return PassageGroup(
            [self._pairs.pair(question, text) for text in texts[:GROUP_SIZE]], parts
        )

    def message(self) -> LabelledMessage:
        random, draw = self._random, self._random.random()
        follow_up = draw < _FOLLOW_UP_SHARE and self._follow_ups
        site, at = random.choice(follow_up or self._cases)
        case, intent = site.cases[at], "question"
        text, lang, earlier = case.message, case.lang, case.earlier
        if draw > 1 - _TALK_SHARE:
            (text, lang, intent), earlier = random.choice(self._talk), ""
        follows = bool(earlier)
        if not follows and random.random() < _IN_CONVERSATION_RATE:
            earlier = self._neighbour(site, at).exchange
        return LabelledMessage(
            self._pairs.pair(self._pairs.question(self._maybe_add_noise(text), earlier)),
            follows,
            INTENTS.index("question" if intent == "elsewhere" else intent),
            LANGUAGES.index(lang),
        )

    def pair(self, question: list[int], site: SiteCases, passage: int) -> Pair:
        return self._pairs.pair(question, self._parts(site, passage))

    def _parts(self, site: SiteCases, passage: int) -> list[list[int]]:
        if (key := (site.name, passage)) not in self._tokens:
            self._tokens[key] = self._pairs.tokens(site.passages[passage])
        return self._tokens[key]

    def _neighbour(self, site: SiteCases, at: int) -> JudgeCase:
        step = self._random.choice([-1, 1]) * self._random.randint(1, _NEIGHBOURS)
        return site.cases[(at + step) % len(site.cases)]

    def _maybe_add_noise(self, text: str) -> str:
        return (
            add_typing_noise([Piece(text)], self._random)
            if self._random.random() < _TYPO_RATE
            else text
        )


def _without(parts: list[list[int]], indices: list[int]) -> list[list[int]]:
    return [[] if at in indices else part for at, part in enumerate(parts)]
