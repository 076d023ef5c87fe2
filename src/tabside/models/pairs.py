"""The layout of the judge's input and output, shared by its trainer and its runtime.

Mirrored in web/src/models/encoders/pairs.ts.
"""

from collections.abc import Sequence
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


def detail_layer(layers: int) -> int:
    """Classes and marks also read this layer, since the last one keeps little but the score."""
    return 2 * layers // 3 - 1


class Pair(NamedTuple):
    ids: list[int]
    types: list[int]
    """For each token. A judge's are 0 in the first text and 1 in the second."""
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

    def question(self, message: str, earlier: str = "") -> list[int]:
        """A long post keeps its title and its last lines, which is where people ask."""
        asked, before = self.tokens([message, earlier])
        if len(asked) > _OPENING_TOKENS + _CLOSING_TOKENS:
            asked = asked[:_OPENING_TOKENS] + asked[-_CLOSING_TOKENS:]
        return [*asked, self.frame[-1], *before[:_EARLIER_TOKENS]] if before else asked

    def pair(self, question: list[int], parts: Sequence[list[int]] = ()) -> Pair:
        ids = [self.frame[0], *question, *self.frame[1:-1]]
        second, spans = len(ids), []
        for part in parts:
            start = len(ids)
            ids += part[: MAX_TOKENS - 1 - start]
            spans.append((start, len(ids)))
        return Pair([*ids, self.frame[-1]], [0] * second + [1] * (len(ids) + 1 - second), spans)


def part_marks(marks: NDArray[np.float32], pair: Pair) -> list[float]:
    """The mean of the tokens' marks in each part."""
    return [float(marks[start:end].mean()) if end > start else -1e4 for start, end in pair.spans]
