"""The result of extracting a file, before it is accepted for the index or skipped."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from tabside.text.document import Form, Section

DRAFT, HIDDEN, NOINDEX = "draft", "hidden or expired", "marked noindex"
UNPUBLISHED_REASONS = (DRAFT, HIDDEN, NOINDEX)
"""The skip reasons that mean the author unpublished the page."""
SCRIPTED = "drawn by a script, with no text of its own"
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
    addresses: Mapping[str, str] = field(default_factory=dict)
    """What its front matter says of where it is published, such as a slug."""
    scanned: tuple[int, ...] = ()
    """The numbers of a PDF's pages that are pictures."""


class UnreadableError(Exception):
    """A file that is not what it claims to be. The message is a short fixed phrase."""


def tidy(text: str) -> str:
    """Collapses white space, removes invisible characters and normalises to NFC."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())
