"""Trains the verifier to tell whether a claim is supported, and to mark what supports it."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from tabside.models.claims import TYPES, claim_pair
from tabside.models.pairs import Pair, PairEncoder
from tabside.tuning.cross_encoder import MASKED_LOGIT, CrossEncoder, part_marks, uncut_tokenizer
from tabside.tuning.verifier.examples import Example

_EXAMPLES_PER_STEP = 64
# Marks are scored over every part, most of which are easy, so their mean loss is small.
_MARKING_LOSS_WEIGHT = 2


class VerifierTrainer:
    def __init__(self, sources: dict[str, Path], rank: int, seed: int) -> None:
        torch.manual_seed(seed)
        self._pairs = PairEncoder(uncut_tokenizer(sources["tokenizer.json"]))
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        base = sources["config.json"].parent
        self.network = CrossEncoder(base, rank, types=TYPES).to(self._device)

    def train(
        self, examples: Sequence[Example], rate: float, status: Callable[[str], None]
    ) -> None:
        batches = _batches(examples)
        self.network.fit(lambda step: self._loss(batches[step]), len(batches), rate, status)

    @torch.no_grad()
    def scores(self, examples: Sequence[Example]) -> list[float]:
        return [score for batch in _batches(examples) for score in self._run(batch)[0].tolist()]

    def _run(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor, list[Pair]]:
        """Each example's lowest score, and the marks and pair of its first claim."""
        batch = [claim_pair(self._pairs, claim) for each in examples for claim in each.claims]
        logits, marks = self.network(batch)
        sizes = [len(each.claims) for each in examples]
        scores = pad_sequence(logits[:, 0].split(sizes), True, -MASKED_LOGIT).amin(1)
        firsts = [*accumulate(sizes[:-1], initial=0)]
        return scores, marks[firsts], [batch[at] for at in firsts]

    def _loss(self, examples: Sequence[Example]) -> Tensor:
        scores, marks, firsts = self._run(examples)
        labels = [[each.supported, each.support is not None] for each in examples]
        supported, known = torch.tensor(labels, device=self._device).unbind(1)
        means, right = part_marks(marks, firsts, [[*(each.support or ())] for each in examples])
        counted = known[:, None] & (means > MASKED_LOGIT)
        marking = binary_cross_entropy_with_logits(means, right.float(), reduction="none")
        marking = (marking * counted).sum() / counted.sum().clamp(min=1)
        scoring = binary_cross_entropy_with_logits(scores, supported.float())
        return scoring + _MARKING_LOSS_WEIGHT * marking


def _batches(examples: Sequence[Example]) -> list[Sequence[Example]]:
    starts = range(0, len(examples), _EXAMPLES_PER_STEP)
    return [examples[start : start + _EXAMPLES_PER_STEP] for start in starts]
