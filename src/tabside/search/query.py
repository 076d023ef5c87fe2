"""What to look for: a question, read in the light of the ones before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabside.text.cues import continues, refers_back
from tabside.text.terms import terms

# A question with more content words than this has its subject in it, pronouns or not.
_MOST_TERMS_LEANING = 4
_MOST_EARLIER_QUESTIONS = 3


@dataclass(frozen=True, slots=True)
class Query:
    question: str
    lang: str
    # The question with what it leaves unsaid put in, or empty if nothing came before it.
    in_full: str = ""
    # Whether the question cannot be understood alone.
    leans: bool = False


def leans_on_earlier(question: str, lang: str) -> bool:
    content = len(terms(question, lang))
    return (
        content == 0
        or continues(question, lang)
        or (content <= _MOST_TERMS_LEANING and refers_back(question, lang))
    )


def read_query(question: str, earlier: Sequence[str], lang: str) -> Query:
    """Put the last questions before this one, as far back as one that stood alone."""
    parts = [question]
    for before in reversed(earlier[-_MOST_EARLIER_QUESTIONS:]):
        parts.insert(0, before)
        if not leans_on_earlier(before, lang):
            break
    if len(parts) == 1:
        return Query(question, lang)
    return Query(question, lang, " ".join(parts), leans_on_earlier(question, lang))
