"""The judge: a fine-tuned cross-encoder that scores passages and classifies messages.

It is safe to share between threads.

Mirrored in web/src/models/encoders/judge.ts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from tabside.models import pairs
from tabside.models.adapters import ADAPTER_CARD
from tabside.models.library import prepare
from tabside.models.pairs import Intent, PairEncoder
from tabside.models.profiles import JudgeProfile
from tabside.models.runtime import OnnxModel, load_tokenizer


class Calibration(BaseModel, frozen=True):
    """Fitted weights that turn the evidence on a passage into the log-odds that it answers."""

    score: float
    keywords: float
    meaning: float
    coverage: float
    length: float
    offset: float
    shortlist: int
    """The most passages that the judge reads for a question."""


@dataclass(frozen=True, slots=True)
class Classification:
    intent: Intent
    follows: bool
    """Whether the message needs the conversation before it."""
    languages: dict[str, float]


@dataclass(frozen=True, slots=True)
class PassageScores:
    score: float
    marks: list[float]
    """For each part of the passage, the chance that it is the decisive one."""


class Judge:
    def __init__(self, profile: JudgeProfile) -> None:
        self.profile = profile
        self.artifact = prepare(profile)
        card = (profile.adapter / ADAPTER_CARD).read_bytes()
        self.calibration = Calibration.model_validate_json(card)
        self.pairs = PairEncoder(load_tokenizer(self.artifact.folder))
        self._network = OnnxModel(self.artifact.folder, pairs=True, integers=True)

    def classify(self, message: str, earlier: str = "") -> Classification:
        [logits] = self._network.logits([self.pairs.pair(self.pairs.question(message, earlier))])
        return Classification(
            pairs.INTENTS[logits[pairs.INTENT].argmax()],
            bool(earlier and logits[pairs.FOLLOWS] > 0),
            dict(zip(pairs.LANGUAGES, softmax(logits[pairs.LANGUAGE]), strict=True)),
        )

    def read(
        self, message: str, earlier: str, passages: Sequence[Sequence[str]]
    ) -> list[PassageScores]:
        """Scores each passage against the message.

        A passage is given as parts, such as sentences.
        """
        question = self.pairs.question(message, earlier)
        encoded = [self.pairs.pair(question, self.pairs.tokens(parts)) for parts in passages]
        results = []
        for pair, logits in zip(encoded, self._network.logits(encoded), strict=True):
            marks = pairs.part_marks(logits[pairs.MARKS :], pair)
            results.append(PassageScores(float(logits[pairs.SCORE]), softmax(marks)))
        return results


def softmax(logits: Sequence[float] | NDArray[np.float32]) -> list[float]:
    powers = np.exp(np.asarray(logits, np.float64) - max(logits))
    return list(map(float, powers / powers.sum()))
