"""Picks what an outside page says about a question."""

from tabside.text.document import Section
from tabside.text.sentences import split_sentences
from tabside.text.terms import terms

_MAX_LENGTH = 400
_MAX_LINES = 2000


def excerpt(sections: tuple[Section, ...], question: str, lang: str) -> str:
    """Two sentences, starting at the one that shares the most terms with the question."""
    lines = [line for section in sections for block in section.blocks for line in block.lines]
    sentences = [
        each.strip() for line in lines[:_MAX_LINES] for each in split_sentences(line, lang)
    ]
    wanted = set(terms(question, lang))
    shared = [len(wanted.intersection(terms(each, lang))) for each in sentences]
    start = shared.index(max(shared)) if shared else 0
    text = " ".join(sentences[start : start + 2])
    return text if len(text) <= _MAX_LENGTH else text[:_MAX_LENGTH].rsplit(" ", 1)[0] + " …"
