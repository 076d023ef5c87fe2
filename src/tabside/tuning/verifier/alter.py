"""Makes a true sentence false in the ways that a writer errs."""

import re
from collections.abc import Sequence
from random import Random

_YES_OR_NO = re.compile(r"^(Yes|No)(?=[.,:;!])")
# Figures, code, and names other than a sentence's first word.
_SWAPPED = [
    re.compile(r"(?<![\w.,:`-])\d+(?:[.,:]\d+)*(?![\w`])"),
    re.compile(r"(?<![\w-])--?[a-z][\w-]*|\b[A-Za-z]+(?:_\w+)+"),
    re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*"),
]
# In words.
_LEAST_PIECE, _LONGEST_TAIL = 3, 16


def flipped(sentence: str) -> str | None:
    """With only its Yes or No changed, so that the rest is still true."""
    other, count = _YES_OR_NO.subn(lambda word: "No" if word[0] == "Yes" else "Yes", sentence)
    return other if count else None


def swapped(sentence: str, evidence: Sequence[str], random: Random) -> str | None:
    """With a figure, option or name replaced by another one from the evidence."""
    text = " ".join(evidence)
    swaps = [
        (own, other)
        for kind in _SWAPPED
        for own in kind.finditer(sentence)
        if own[0] in text
        for other in sorted({*kind.findall(text)})
        if other not in sentence and own[0] not in other
    ]
    if not swaps:
        return None
    own, other = random.choice(swaps)
    return f"{sentence[: own.start()]}{other}{sentence[own.end() :]}"


def spliced(sentence: str, evidence: Sequence[str], random: Random) -> str | None:
    """From a word that it shares with another sentence of the evidence, it goes on as that one."""
    own = sentence.split()
    tails = [
        (at, words[start:])
        for words in map(str.split, evidence)
        if len({*words} & {*own}) < _LEAST_PIECE + 1
        for start, word in enumerate(words[:-_LEAST_PIECE])
        for at in range(_LEAST_PIECE, len(own) - _LEAST_PIECE)
        if own[at] == word and len(words) - start < _LONGEST_TAIL
    ]
    if not tails:
        return None
    at, tail = random.choice(tails)
    return " ".join(own[:at] + tail)
