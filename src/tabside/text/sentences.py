"""Splits a paragraph into sentences."""

import regex
import sentencex

# The splitter takes the full stop of "19. Jahrhundert" or "z. B." for the end of a sentence.
_ORDINAL_LANGUAGES = frozenset({"cs", "da", "de", "fi", "hr", "hu", "nb", "no", "pl", "sk", "tr"})
_ENDS_IN_ORDINAL = regex.compile(r"(?:^|\s)\d{1,2}\.\s*$")
_ONLY_INITIALS = regex.compile(r"\s*(?:\w{1,2}\.\s*)+")
_STARTS_MID_SENTENCE = regex.compile(r"\s*[\p{Ll},;)\]]")


def split_sentences(text: str, lang: str) -> list[str]:
    """Sentences with the spaces after them, so that joining them gives the text back."""
    sentences: list[str] = []
    for piece in sentencex.segment(lang, text):
        if sentences and _continues(sentences[-1], piece, lang):
            sentences[-1] += piece
        else:
            sentences.append(piece)
    return sentences


def _continues(before: str, piece: str, lang: str) -> bool:
    return bool(
        not piece.strip()
        or _STARTS_MID_SENTENCE.match(piece)
        or _ONLY_INITIALS.fullmatch(before)
        or (lang in _ORDINAL_LANGUAGES and _ENDS_IN_ORDINAL.search(before))
    )
