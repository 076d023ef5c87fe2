"""Works out which language a message is in.

General detectors need a sentence or two, and a message may be one word. So this adds the judge's
opinion to a count of function words, which also covers languages that the judge was not taught.
"""

from collections.abc import Sequence

from tabside.models.judge import Classes
from tabside.text.terms import function_words, identifiers, words

_FEWEST_LETTERS = 4
# Each is worth this many function words.
_ASSUMED, _JUDGE = 0.8, 2.5


def message_language(text: str, classes: Classes, assumed: str | None, site: Sequence[str]) -> str:
    """`site` has the site's languages, the largest first."""
    usual = assumed or next(iter(site), "en")
    code = set(words(" ".join(identifiers(text))))
    said = [word for word in words(text) if word not in code and not word.isdigit()]
    if (letters := "".join(said)).isascii() and len(letters) < _FEWEST_LETTERS:
        return usual
    # One word of small talk shows its language, but one search word is often borrowed.
    is_reliable = len(said) > 1 or classes.intent != "question" or not letters.isascii()

    def support(lang: str) -> float:
        common = sum(word in function_words().get(lang, ()) for word in said)
        return (
            common
            + _ASSUMED * (lang == usual)
            + _JUDGE * is_reliable * classes.languages.get(lang, 0)
        )

    return max([usual, *site, *function_words(), *classes.languages], key=support)
