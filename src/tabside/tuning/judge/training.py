"""Trains the judge to rank passages, to say that none answers, and to classify a message."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence

from tabside.models import pairs
from tabside.models.pairs import PairEncoder
from tabside.tuning.cross_encoder import MASKED_LOGIT, CrossEncoder, part_marks, uncut_tokenizer
from tabside.tuning.judge.cases import SiteCases, SmallTalk
from tabside.tuning.judge.sampling import CaseIndex, LabelledMessage, PassageGroup, Sampler

_QUESTIONS_PER_STEP, _MESSAGES_PER_STEP = 32, 64
# Weights the loss that teaches "none of them" for a group with its answer removed.
_NO_ANSWER_LOSS_WEIGHT = 0.5
# Without extra weight, the noisy ranking gradient would slow the learning of these.
_INTENT_LOSS_WEIGHT, _LANGUAGE_LOSS_WEIGHT = 3, 2


@dataclass(frozen=True, slots=True)
class Hyperparameters:
    rank: int
    steps: int
    learning_rate: float
    shortlist: int

    def __str__(self) -> str:
        return (
            f"rank {self.rank}, {self.steps:,} steps of {_QUESTIONS_PER_STEP} questions, "
            f"learning rate {self.learning_rate}"
        )


HYPERPARAMETERS = {
    "judge-en": Hyperparameters(64, 2800, 6e-4, 16),
    # It has twice as many layers, so it reads fewer passages in the same time.
    "judge-multi": Hyperparameters(32, 2000, 6e-4, 6),
}


class JudgeTrainer:
    def __init__(
        self,
        sources: dict[str, Path],
        sites: Sequence[SiteCases],
        talk: Sequence[SmallTalk],
        settings: Hyperparameters,
        seed: int,
    ) -> None:
        torch.manual_seed(seed)
        tokenizer = uncut_tokenizer(sources["tokenizer.json"])
        self._pairs, self._settings = PairEncoder(tokenizer), settings
        self._sampler = Sampler(self._pairs, sites, talk, seed)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        base = sources["config.json"].parent
        self.network = CrossEncoder(base, settings.rank, pairs.CLASSES).to(self._device)

    def train(self, cases: Sequence[CaseIndex], status: Callable[[str], None]) -> None:
        sampler, settings = self._sampler, self._settings
        steps = settings.steps
        passes = ceil(steps * _QUESTIONS_PER_STEP / len(cases))
        order = [case for _ in range(passes) for case in sampler.shuffled(cases)]

        def loss(step: int) -> Tensor:
            drawn = order[step * _QUESTIONS_PER_STEP :][:_QUESTIONS_PER_STEP]
            groups = [sampler.group(*case) for case in drawn]
            return self._loss(groups, [sampler.message() for _ in range(_MESSAGES_PER_STEP)])

        self.network.fit(loss, steps, settings.learning_rate, status)

    @torch.no_grad()
    def scores(self, site: SiteCases, at: int) -> list[float]:
        """For the passages that the judge would be given."""
        case = site.cases[at]
        question = self._pairs.question(case.message, case.earlier)
        shortlist = case.found[: min(case.shortlisted, self._settings.shortlist)]
        batch = [self._sampler.pair(question, site, found.passage) for found in shortlist]
        scores: list[float] = self.network(batch).logits[:, pairs.SCORE].tolist()
        return scores

    def _loss(self, groups: list[PassageGroup], messages: list[LabelledMessage]) -> Tensor:
        sizes = [len(group.pairs) for group in groups]
        batch = [pair for group in groups for pair in group.pairs] + [m.pair for m in messages]
        logits, marks = self.network(batch)
        scores = logits[: sum(sizes), pairs.SCORE].split(sizes)
        firsts = [sum(sizes[:at]) for at in range(len(groups))]
        return (
            self._ranking_loss(pad_sequence(scores, True, MASKED_LOGIT), groups)
            + self._marking_loss(marks[firsts], groups)
            + self._classes_loss(logits[sum(sizes) :], messages)
        )

    def _ranking_loss(self, scores: Tensor, groups: list[PassageGroup]) -> Tensor:
        """The passages compete with each other, and with "none of them" at a score of 0."""
        answered = torch.tensor([bool(group.parts) for group in groups], device=self._device)
        with_none = pad(scores, (1, 0))
        without_first = pad(scores[:, 1:], (1, 0)).logsumexp(1) * answered
        chosen = cross_entropy(with_none, answered.long())
        return chosen + _NO_ANSWER_LOSS_WEIGHT * without_first.mean()

    def _marking_loss(self, marks: Tensor, groups: list[PassageGroup]) -> Tensor:
        firsts, parts = [group.pairs[0] for group in groups], [group.parts for group in groups]
        means, right = part_marks(marks, firsts, parts)
        chances = means.log_softmax(1)
        return -(chances.masked_fill(~right, MASKED_LOGIT).logsumexp(1) * right.any(1)).mean()

    def _classes_loss(self, logits: Tensor, messages: list[LabelledMessage]) -> Tensor:
        labels = torch.tensor([message[1:] for message in messages], device=self._device)
        follows, intents, languages = labels.unbind(1)
        return (
            binary_cross_entropy_with_logits(logits[:, pairs.FOLLOWS], follows.float())
            + _INTENT_LOSS_WEIGHT * cross_entropy(logits[:, pairs.INTENT], intents)
            + _LANGUAGE_LOSS_WEIGHT * cross_entropy(logits[:, pairs.LANGUAGE], languages)
        )
