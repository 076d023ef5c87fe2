"""The verifier: a fine-tuned cross-encoder that says whether evidence supports a claim.

It is safe to share between threads.
"""

from pydantic import BaseModel, Field

from tabside.models.claims import Claim, claim_pair
from tabside.models.library import prepare
from tabside.models.pairs import PairEncoder, part_marks
from tabside.models.profiles import VerifierProfile
from tabside.models.runtime import OnnxModel, load_tokenizer


class Verdict(BaseModel):
    score: float = Field(description="The logit that the claim is supported")
    marks: list[float] = Field(description="For each part of the evidence, the logit that it helps")


class Verifier:
    def __init__(self, profile: VerifierProfile) -> None:
        folder = prepare(profile).folder
        self._pairs = PairEncoder(load_tokenizer(folder))
        self._network = OnnxModel(folder, pairs=True)

    def verify(self, claim: Claim) -> Verdict:
        pair = claim_pair(self._pairs, claim)
        [logits] = self._network.logits([pair])
        return Verdict(score=float(logits[0]), marks=part_marks(logits[1:], pair))
