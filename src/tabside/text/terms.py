"""Turns text into search terms, the same way for pages and for questions.

Mirrored in web/src/shared/text/terms.ts.
"""

import json
import threading
import unicodedata
from functools import cache
from importlib.resources import files

import regex
import Stemmer

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]+|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+", regex.V1)
# Names that splitting into words would lose: C++, C#, -V, --dry-run, httpx.Limits, max_size.
_IDENTIFIER = regex.compile(
    r"(?<![\w+#.-])(?:[A-Za-z]+(?:\+\+|#)(?!\w)|--?[A-Za-z][A-Za-z0-9-]*+"
    r"|[A-Za-z0-9]++(?:[._]+[A-Za-z0-9]++)+)",
    regex.ASCII,
)
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
# Marks that people leave out when typing. In Indic and Thai scripts marks are vowels, and stay.
_OPTIONAL_MARKS = regex.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0640\u00ad]")

_stemmers = threading.local()


def fold(text: str) -> str:
    """Remove differences of case, accent and width."""
    if text.isascii():
        return text.lower()
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def words(text: str) -> list[str]:
    """The folded words of a text. A run of a script without spaces counts as one."""
    return _WORD.findall(fold(text))


@cache
def function_words() -> dict[str, frozenset[str]]:
    """By language, the words that say nothing about a question's subject."""
    lists = json.loads(files("tabside.text").joinpath("function_words.json").read_bytes())
    return {lang: frozenset(words(text)) for lang, text in lists.items()}


def terms(text: str, lang: str) -> list[str]:
    """The stems of a text's content words, and character pairs where there are no spaces."""
    ignored = function_words().get(lang, frozenset())
    found: list[str] = []
    for word in words(text):
        if word.isascii() or not _IS_UNSPACED.match(word):
            if word not in ignored:
                found.append(word)
        else:
            found += _pairs(word, ignored)
    stemmer = _stemmer(lang)
    return [stem for stem in stemmer.stemWords(found) if stem] if stemmer else found


def identifiers(text: str) -> list[str]:
    return _IDENTIFIER.findall(text)


def search_terms(text: str, lang: str) -> list[str]:
    return terms(text, lang) + [name.lower() for name in identifiers(text)]


def _pairs(run: str, ignored: frozenset[str]) -> list[str]:
    pairs = [run[i : i + 2] for i in range(len(run) - 1)]
    # A single Han character is often a whole word.
    singles = regex.findall(r"\p{Han}", run) if pairs else [run]
    return [term for term in pairs + singles if term not in ignored]


def _stemmer(lang: str) -> Stemmer.Stemmer | None:
    # A stemmer holds state, so each thread has its own.
    known = vars(_stemmers)
    if lang not in known:
        try:
            known[lang] = Stemmer.Stemmer(lang)
        except KeyError:
            known[lang] = None
    return known[lang]
