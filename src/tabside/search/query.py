"""What to look for: a question, read in the light of the ones before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tabside.text.cues import continues, refers_back
from tabside.text.terms import terms, words
from tabside.text.values import subject, value_asked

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

    def wordings(self, follow_up: bool) -> list[str]:
        """What the models read as the question."""
        if not follow_up:
            return [self.question]
        return [self.question, self.in_full] if terms(self.question, self.lang) else [self.in_full]

    @property
    def only_value(self) -> bool:
        """Like "What is your address?", which any sentence with an address answers."""
        standalone = value_asked(self.question, self.lang) in ("address", "phone", "email", "time")
        return standalone and not terms(subject(self.question, self.lang), self.lang)

    @property
    def empty(self) -> bool:
        """Like "Hello!", which asks nothing."""
        return not (terms(self.in_full or self.question, self.lang) or self.only_value)

    def value(self, follow_up: bool) -> str | None:
        """The kind of value asked for. "And on Saturday?" asks for what the last question did."""
        own = value_asked(self.question, self.lang)
        inherits = follow_up and continues(self.question, self.lang)
        return own or (value_asked(self.in_full, self.lang) if inherits else None)


def keywords(question: str, lang: str) -> str:
    """What to search for by keyword: the question's subject, or all of it if it has none."""
    text = subject(question, lang)
    return text if terms(text, lang) else question


def leans_on_earlier(question: str, lang: str) -> bool:
    content = len(terms(question, lang))
    return (
        content == 0
        or continues(question, lang)
        or (content <= _MOST_TERMS_LEANING and refers_back(question, lang))
        or _is_fragment(question, lang)
    )


def _is_fragment(question: str, lang: str) -> bool:
    """Like "Which days?" or "Price?", and unlike "Phone number?", which has its subject."""
    said = words(question)
    opens_bare = len(said) == 2 and not terms(said[0], lang)
    return opens_bare or (len(said) == 1 and value_asked(question, lang) == "price")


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
