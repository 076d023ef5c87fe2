"""Works out which language a message is in.

General detectors need a sentence or two, and a message may be one word. So this adds the judge's
opinion to a count of function words, which also covers languages that the judge was not taught.

Mirrored in web/src/answers/language.ts.
"""

from collections.abc import Sequence

from tabside.models.judge import Classification
from tabside.text.terms import function_words, identifiers, words

_MIN_LETTERS = 4
# In units of one function word.
_DEFAULT_LANGUAGE_WEIGHT, _JUDGE_WEIGHT = 0.8, 2.5


def message_language(
    text: str, classification: Classification, assumed: str | None, site_languages: Sequence[str]
) -> str:
    """`site_languages` is ordered by size, largest first."""
    default = assumed or next(iter(site_languages), "en")
    code = set(words(" ".join(identifiers(text))))
    message_words = [word for word in words(text) if word not in code and not word.isdigit()]
    if (letters := "".join(message_words)).isascii() and len(letters) < _MIN_LETTERS:
        return default
    # One word of small talk shows its language, but one search word is often borrowed.
    is_reliable = (
        len(message_words) > 1 or classification.intent != "question" or not letters.isascii()
    )

    def score(lang: str) -> float:
        common = sum(word in function_words().get(lang, ()) for word in message_words)
        return (
            common
            + _DEFAULT_LANGUAGE_WEIGHT * (lang == default)
            + _JUDGE_WEIGHT * is_reliable * classification.languages.get(lang, 0)
        )

    return max([default, *site_languages, *function_words(), *classification.languages], key=score)
