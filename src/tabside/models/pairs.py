"""The layout of the judge's input and output, shared by its trainer and its runtime.

A small model is slow to learn exact matching, and takes room 43 for room 17. So each token's type
tells how it matches the other side.

Mirrored in web/src/models/encoders/pairs.ts.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Intent = Literal["question", "greeting", "thanks", "goodbye", "human", "about", "complaint"]
INTENTS: tuple[Intent, ...] = get_args(Intent)
LANGUAGES = ("en", "es", "fr", "de", "el", "it", "pt", "nl", "ru", "zh", "ar")
# A judge's output is a row of logits: these, and then one for each token.
SCORE, FOLLOWS = 0, 1
INTENT = slice(2, 2 + len(INTENTS))
LANGUAGE = slice(INTENT.stop, INTENT.stop + len(LANGUAGES))
MARKS = LANGUAGE.stop
CLASSES = MARKS - FOLLOWS

MAX_TOKENS = 512
_OPENING_TOKENS, _CLOSING_TOKENS, _EARLIER_TOKENS = 96, 48, 80
# Each is followed by two more types: for a token that matches, and for one in a matching pair.
_MESSAGE, _EARLIER, _PASSAGE = 0, 3, 6
_ONLY_IN_EARLIER = 9
TYPES = (0,) * _PASSAGE + (1,) * 4
"""For each token type, the base model's type that it starts from in training."""


def detail_layer(layers: int) -> int:
    """Classes and marks also read this layer, since the last one keeps little but the score."""
    return 2 * layers // 3 - 1


class Question(NamedTuple):
    message: list[int]
    earlier: list[int]


class Pair(NamedTuple):
    ids: list[int]
    types: list[int]
    spans: list[tuple[int, int]]
    """Where each part of the passage lies. A part that did not fit is empty."""


class PairEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self.frame: list[int] = tokenizer.encode("", "").ids
        """The special tokens: one before the texts, some between them, and one after."""

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def question(self, message: str, earlier: str = "") -> Question:
        """A long post keeps its title and its last lines, which is where people ask."""
        asked, before = self.tokens([message, earlier])
        del asked[_OPENING_TOKENS:-_CLOSING_TOKENS]
        return Question(asked, [self.frame[-1], *before[:_EARLIER_TOKENS]] if before else [])

    def pair(self, question: Question, parts: Sequence[list[int]] = ()) -> Pair:
        start, *between, end = self.frame
        message, earlier = [start, *question.message], [*question.earlier, *between]
        ids, spans = message + earlier, []
        for part in parts:
            first = len(ids)
            ids += part[: MAX_TOKENS - 1 - first]
            spans.append((first, len(ids)))
        passage, said_earlier = ids[len(message) + len(earlier) :], {*earlier}
        types = [_MESSAGE + match for match in matches(message, passage)]
        types += [_EARLIER + match for match in matches(earlier, passage)]
        types += [
            _ONLY_IN_EARLIER if not match and token in said_earlier else _PASSAGE + match
            for token, match in zip(passage, matches(passage, message), strict=True)
        ]
        return Pair([*ids, end], [*types, _PASSAGE], spans)


def matches(tokens: list[int], others: list[int]) -> list[int]:
    """For each token: 0 if `others` lacks it, 2 if it has the same neighbour there, or else 1."""
    singles, doubles = {*others}, {*pairwise(others)}
    joined = [False, *(two in doubles for two in pairwise(tokens)), False]
    return [
        2 if joined[at] or joined[at + 1] else int(token in singles)
        for at, token in enumerate(tokens)
    ]


def part_marks(marks: NDArray[np.float32], pair: Pair) -> list[float]:
    """The mean of the tokens' marks in each part."""
    return [float(marks[start:end].mean()) if end > start else -1e4 for start, end in pair.spans]
