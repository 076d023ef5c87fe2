"""Adds realistic noise to a command: typos, changed case, dropped accents and punctuation."""

import re
import unicodedata
from random import Random
from typing import NamedTuple

_KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_ADJACENT_KEYS = {
    key: row[max(0, at - 1) : at + 2] for row in _KEYBOARD_ROWS for at, key in enumerate(row)
}
_LONG_WORD = re.compile(r"[^\W\d]{4,}")


class Piece(NamedTuple):
    text: str
    exact: bool = False
    """Whether a call copies it, so that it must stay as it is."""


def add_typing_noise(pieces: list[Piece], random: Random) -> str:
    texts = [piece.text for piece in pieces]
    editable = [at for at, piece in enumerate(pieces) if not piece.exact]
    unaccented, style = random.random() < 0.15, random.random()
    for at in editable:
        text = _without_accents(texts[at]) if unaccented else texts[at]
        texts[at] = text.upper() if style < 0.015 else text.lower() if style < 0.2 else text
    wordy = [at for at in editable if _LONG_WORD.search(texts[at])]
    for at in random.choices(wordy, k=random.choices([0, 1, 2], [84, 13, 3])[0]) if wordy else ():
        texts[at] = _with_typo(texts[at], random)

    filled = [at for at, text in enumerate(texts) if text.strip()]
    if filled and filled[0] in editable and style > 0.55:
        first = texts[filled[0]].lstrip()
        texts[filled[0]] = first[0].upper() + first[1:]
    command = re.sub(r" (?=[,.](?: |$))", "", " ".join("".join(texts).split()))
    if command[-1:].isalnum() and random.random() < 0.25:
        # After copied text, any other mark would be a part of it.
        command += random.choice("....!?" if filled[-1] in editable else ".")
    return command


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _with_typo(text: str, random: Random) -> str:
    if not (found := list(_LONG_WORD.finditer(text))):
        return text
    word = random.choice(found)
    at = random.randrange(word.start() + 1, word.end())
    before, letter, after = text[:at], text[at], text[at + 1 :]
    return random.choice(
        [
            before + after,
            before + letter * 2 + after,
            before[:-1] + letter + before[-1] + after,
            before + random.choice(_ADJACENT_KEYS.get(letter, letter)) + after,
        ]
    )
