"""Trains the judge to rank passages, to say that none answers, and to classify a message."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad
from torch.nn.utils.rnn import pad_sequence
from transformers import get_linear_schedule_with_warmup
from transformers.utils import logging

from tabside.models import pairs
from tabside.models.pairs import PairEncoder
from tabside.tuning.judge.cases import SiteCases, SmallTalk
from tabside.tuning.judge.network import JudgeNetwork
from tabside.tuning.judge.sampling import CaseIndex, LabelledMessage, PassageGroup, Sampler

_QUESTIONS_PER_STEP, _MESSAGES_PER_STEP = 32, 64
# Weights the loss that teaches "none of them" for a group with its answer removed.
_NO_ANSWER_LOSS_WEIGHT = 0.5
# New heads learn this much faster, or the ranking would drown their signal.
_NEW_HEADS_RATE_FACTOR = 12
# Without extra weight, the noisy ranking gradient would slow the learning of these.
_INTENT_LOSS_WEIGHT, _LANGUAGE_LOSS_WEIGHT = 3, 2
_MASKED_LOGIT = -1e4


@dataclass(frozen=True, slots=True)
class Hyperparameters:
    rank: int
    steps: int
    learning_rate: float

    def __str__(self) -> str:
        return (
            f"rank {self.rank}, {self.steps:,} steps of {_QUESTIONS_PER_STEP} questions, "
            f"learning rate {self.learning_rate}"
        )


HYPERPARAMETERS = {
    "judge-en": Hyperparameters(64, 2800, 6e-4),
    "judge-multi": Hyperparameters(32, 2000, 6e-4),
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
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        torch.manual_seed(seed)
        # cuDNN's attention is compiled anew for each shape, and the shapes here seldom recur.
        torch.backends.cuda.enable_cudnn_sdp(False)
        tokenizer = Tokenizer.from_file(str(sources["tokenizer.json"]))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self._pairs, self._settings = PairEncoder(tokenizer), settings
        self._sampler = Sampler(self._pairs, sites, talk, seed)
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        base = sources["config.json"].parent
        self.network = JudgeNetwork(base, settings.rank).to(self._device)

    def train(self, cases: Sequence[CaseIndex], status: Callable[[str], None]) -> None:
        sampler, settings = self._sampler, self._settings
        steps = settings.steps
        passes = ceil(steps * _QUESTIONS_PER_STEP / len(cases))
        order = [case for _ in range(passes) for case in sampler.shuffled(cases)]
        weights, new, rate = (
            [*self.network.adapter().values()],
            self.network.new_heads(),
            settings.learning_rate,
        )
        old = [weight for weight in weights if not any(weight is each for each in new)]
        rates: list[dict[str, Any]] = [
            {"params": old},
            {"params": new, "lr": _NEW_HEADS_RATE_FACTOR * rate},
        ]
        optimiser = torch.optim.AdamW(rates, rate, fused=True)
        schedule = get_linear_schedule_with_warmup(  # type: ignore[no-untyped-call]
            optimiser, ceil(steps / 16), steps + 1
        )
        # Dropout is on only while it trains.
        self.network.train()
        for step in range(steps):
            groups = [
                sampler.group(*case)
                for case in order[step * _QUESTIONS_PER_STEP :][:_QUESTIONS_PER_STEP]
            ]
            loss = self._loss(groups, [sampler.message() for _ in range(_MESSAGES_PER_STEP)])
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            status(f"Training step {step + 1:,} of {steps:,}, loss {loss.item():.3f}")
        self.network.eval()

    @torch.no_grad()
    def scores(self, site: SiteCases, at: int) -> list[float]:
        """For the passages that the judge would be given."""
        case = site.cases[at]
        question = self._pairs.question(case.message, case.earlier)
        shortlist = case.found[: case.shortlisted]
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
            self._ranking_loss(pad_sequence(scores, True, _MASKED_LOGIT), groups)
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
        spans = pad_sequence([torch.tensor(group.pairs[0].spans) for group in groups], True)
        right = torch.zeros(spans.shape[:2], dtype=torch.bool)
        for row, group in enumerate(groups):
            right[row, group.parts] = True
        starts, ends = spans.to(self._device).unbind(2)
        sums = pad(marks.cumsum(1), (1, 0))
        means = (sums.gather(1, ends) - sums.gather(1, starts)) / (ends - starts).clamp(min=1)
        right = right.to(self._device) & (ends > starts)
        chances = means.masked_fill(ends == starts, _MASKED_LOGIT).log_softmax(1)
        return -(chances.masked_fill(~right, _MASKED_LOGIT).logsumexp(1) * right.any(1)).mean()

    def _classes_loss(self, logits: Tensor, messages: list[LabelledMessage]) -> Tensor:
        labels = torch.tensor([message[1:] for message in messages], device=self._device)
        follows, intents, languages = labels.unbind(1)
        return (
            binary_cross_entropy_with_logits(logits[:, pairs.FOLLOWS], follows.float())
            + _INTENT_LOSS_WEIGHT * cross_entropy(logits[:, pairs.INTENT], intents)
            + _LANGUAGE_LOSS_WEIGHT * cross_entropy(logits[:, pairs.LANGUAGE], languages)
        )
