"""The layout of the verifier's input, shared by its trainer and its runtime.

The evidence comes first, then what was said before the claim, and then the claim. The output is the
logit that the claim is supported, followed by a mark for each token.

A small model is slow to learn exact matching, so each token's type tells how it matches the other
side: the evidence is compared with the claim, and the claim and its context with the evidence.

Mirrored in web/src/models/encoders/claims.ts.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from pydantic import BaseModel, Field

from tabside.models.pairs import MAX_TOKENS, Pair, PairEncoder

HEADING = "# "
_CLAIM_TOKENS, _PART_TOKENS, _OPENING_TOKENS, _CLOSING_TOKENS = 128, 256, 32, 48
# A sentence is often needed to understand the one beside it.
_NEIGHBOUR_WEIGHT = 0.3
# Each is followed by two more types: for a token that matches, and for one in a matching pair.
_EVIDENCE, _CONTEXT, _CLAIM = 0, 3, 6
_ONLY_IN_CONTEXT = 9
TYPES = 10


class Claim(BaseModel, frozen=True):
    """One sentence of an answer."""

    text: str
    context: str
    """The question, and then the answer's sentence before this one, if any."""
    evidence: list[str] = Field(max_length=1000)
    """Headings, which start with `HEADING`, and sentences."""


def claim_pair(encoder: PairEncoder, claim: Claim) -> Pair:
    """If the evidence does not fit, the parts that share least with the claim are left empty."""
    start, *between, end = encoder.frame
    texts = [f" {claim.text}", f" {claim.context}", *(f" {part}\n" for part in claim.evidence)]
    # A page's code has no backticks, and they would change how the words beside them are split.
    said, context, *parts = encoder.tokens([text.replace("`", "") for text in texts])
    del context[_OPENING_TOKENS:-_CLOSING_TOKENS]
    parts = [part[:_PART_TOKENS] for part in parts]
    overlaps = _overlaps(parts, said)
    context, said = [*between, *context, end], [*said[:_CLAIM_TOKENS], end]

    room = MAX_TOKENS - 1 - len(context) - len(said)
    order = sorted(range(len(parts)), key=lambda at: -overlaps[at])
    for at in sorted(order, key=lambda at: not claim.evidence[at].startswith(HEADING)):
        if len(parts[at]) > room:
            parts[at] = []
        room -= len(parts[at])
    evidence = [start, *(token for part in parts for token in part)]
    own = [
        _ONLY_IN_CONTEXT if not match and token in context else _CLAIM + match
        for token, match in zip(said, _matches(said, evidence), strict=True)
    ]
    types = [_EVIDENCE + match for match in _matches(evidence, said)]
    types += [_CONTEXT + match for match in _matches(context, evidence)]
    spans = pairwise(accumulate(map(len, parts), initial=1))
    return Pair([*evidence, *context, *said], [*types, *own], [*spans])


def _matches(tokens: list[int], others: list[int]) -> list[int]:
    """For each token: 0 if `others` lacks it, 2 if it has the same neighbour there, or else 1."""
    singles, doubles = {*others}, {*pairwise(others)}
    joined = [False, *(two in doubles for two in pairwise(tokens)), False]
    return [
        2 if joined[at] or joined[at + 1] else int(token in singles)
        for at, token in enumerate(tokens)
    ]


def _overlaps(parts: Sequence[list[int]], said: list[int]) -> list[float]:
    """A token of the claim counts for less, the more parts have it."""
    shared = [[token for token in dict.fromkeys(part) if token in said] for part in parts]
    counts = Counter(token for tokens in shared for token in tokens)
    own = [0, *(sum(1 / counts[token] for token in tokens) for tokens in shared), 0]
    return [own[at + 1] + _NEIGHBOUR_WEIGHT * (own[at] + own[at + 2]) for at in range(len(parts))]
