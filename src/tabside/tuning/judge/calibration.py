"""Fits the weights that join the judge's score with what search found."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from tabside.answers.judge import log_length
from tabside.models.judge import Calibration
from tabside.tuning.cross_encoder import MASKED_LOGIT
from tabside.tuning.judge.cases import SiteCases
from tabside.tuning.judge.sampling import CaseIndex


class Accuracy(NamedTuple):
    """Shares at a threshold of one half: of the answerable questions, then of the others."""

    right: float
    wrong: float
    refused: float


def calibrate(
    cases: Sequence[CaseIndex], scores: Callable[[SiteCases, int], list[float]], shortlist: int
) -> tuple[Calibration, Accuracy]:
    """Fits the calibration. The cases must come from sites that the judge was not trained on."""
    rows, labels = [], []
    for site, at in cases:
        case = site.cases[at]
        scored = [*zip(scores(site, at), case.found, strict=False)]
        answering = {answer.passage for answer in case.answers}
        length = log_length(case.message)
        rows.append(torch.tensor([[score, *found[1:], length, 1] for score, found in scored]))
        labels.append(torch.tensor([found.passage in answering for _, found in scored]))
    evidence, right = pad_sequence(rows, True), pad_sequence(labels, True)
    weights = _fit(evidence, right)

    best, chosen = _log_odds(evidence, weights).max(1)
    answerable = torch.tensor([bool(site.cases[at].answers) for site, at in cases])
    answered, hit = best > 0, right.gather(1, chosen[:, None])[:, 0]
    shares = (answered & hit)[answerable], (answered & ~hit)[answerable], ~answered[~answerable]
    fitted = zip(Calibration.model_fields, weights.tolist(), strict=False)
    return (
        Calibration(**{name: round(weight, 3) for name, weight in fitted}, shortlist=shortlist),
        Accuracy(*(share.float().mean().item() for share in shares)),
    )


def _log_odds(evidence: Tensor, weights: Tensor) -> Tensor:
    return (evidence @ weights).masked_fill(evidence[..., -1] == 0, MASKED_LOGIT)


def _fit(evidence: Tensor, right: Tensor) -> Tensor:
    """As in training, the passages compete with each other and with none, which has 0."""
    weights = torch.zeros(evidence.shape[-1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")
    outcomes = torch.cat([~right.any(1, keepdim=True), right], 1)

    def loss() -> float:
        optimiser.zero_grad()
        chances = pad(_log_odds(evidence, weights), (1, 0)).log_softmax(1)
        total = -chances.masked_fill(~outcomes, MASKED_LOGIT).logsumexp(1).mean()
        total.backward()  # type: ignore[no-untyped-call]
        return total.item()

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weights.detach()
