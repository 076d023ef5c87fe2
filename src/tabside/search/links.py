"""Links to a place on a page."""

from urllib.parse import quote

from tabside.store.passages import Located

_WORDS = 8


def section_link(located: Located) -> str:
    anchor = located.passage.anchor
    return located.page_url + (f"#{quote(anchor, safe='=/:@()%')}" if anchor else "")


def sentence_link(located: Located, sentence: str) -> str:
    """A link that makes the browser scroll to the sentence, or failing that to its section."""
    if located.page_url.lower().endswith(".pdf"):
        return section_link(located)
    opening = " ".join(sentence.removeprefix("• ").split()[:_WORDS])
    # A hyphen has a meaning of its own in a text fragment.
    directive = ":~:text=" + quote(opening, safe="").replace("-", "%2D")
    return section_link(located) + ("" if located.passage.anchor else "#") + directive
