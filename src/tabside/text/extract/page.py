"""What extraction finds in a file, before anyone decides whether to index it."""

import unicodedata
from dataclasses import dataclass

from tabside.text.document import Form, Section

# Soft hyphens, zero-width spaces and stray byte-order marks.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


@dataclass(frozen=True, slots=True)
class Page:
    """`title` and `lang` are what the file declares, and may be empty. URLs are as written."""

    title: str = ""
    lang: str = ""
    sections: tuple[Section, ...] = ()
    skip: str = ""
    """Why the page does not belong in an index, if it does not."""
    links: tuple[str, ...] = ()
    base: str = ""
    canonical: str = ""
    forms: tuple[Form, ...] = ()


class UnreadableError(Exception):
    """A file that is not what it claims to be. The message is a short fixed phrase."""


def tidy(text: str) -> str:
    """One line of text as a reader sees it."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())
