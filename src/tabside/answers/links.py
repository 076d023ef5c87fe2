"""Links to a place on a page."""

from urllib.parse import quote

from tabside.store.passages import PassageOnPage
from tabside.text.passage import BULLET, Sentence, opening_words

# A shorter text is likely to occur earlier on the page too.
_DISTINCTIVE_WORDS = 4
_PREFIX_WORDS = 4


def section_link(stored: PassageOnPage) -> str:
    anchor = stored.passage.anchor
    return stored.page_url + (f"#{quote(anchor, safe='=/:@()%')}" if anchor else "")


def text_directive(text: str, sentence: Sentence, before: str, anchored: bool) -> str:
    """The URL text fragment for a sentence, or "" if the section's anchor is more reliable."""
    if sentence.kind == "table":
        cells = [*filter(None, sentence.layout.cells)]
        if len(cells) < 2 or (sentence.repeated and anchored):
            return ""
        return f":~:text={_escaped(cells[0])},-{_escaped(opening_words(cells[1]))}"
    words = opening_words(text.partition("\n")[0])
    if not sentence.repeated and len(words.split()) >= _DISTINCTIVE_WORDS:
        return f":~:text={_escaped(words)}"
    if anchored or not before.strip():
        return ""
    prefix = " ".join(before.strip().rpartition("\n")[2].split()[-_PREFIX_WORDS:])
    return f":~:text={_escaped(prefix.removeprefix(BULLET))}-,{_escaped(words)}"


def _escaped(text: str) -> str:
    # A hyphen has a meaning of its own in a text fragment.
    return quote(text, safe="").replace("-", "%2D")
