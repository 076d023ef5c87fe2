"""Picks what an outside page says about a question."""

from tabside.text.document import Section
from tabside.text.sentences import split_sentences
from tabside.text.terms import terms

_LONGEST = 400
_MOST_LINES = 2000


def excerpt(sections: tuple[Section, ...], question: str, lang: str) -> str:
    """From the sentence that shares the most terms with the question, or else from the start."""
    lines = [line for section in sections for block in section.blocks for line in block.lines]
    sentences = [
        each.strip() for line in lines[:_MOST_LINES] for each in split_sentences(line, lang)
    ]
    wanted = set(terms(question, lang))
    shared = [len(wanted.intersection(terms(each, lang))) for each in sentences]
    start = shared.index(max(shared)) if shared else 0
    text = " ".join(sentences[start : start + 2])
    return text if len(text) <= _LONGEST else text[:_LONGEST].rsplit(" ", 1)[0] + " …"
