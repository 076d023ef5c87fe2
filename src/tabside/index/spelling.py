"""Guesses which of a site's own terms a mistyped or shortened one stands for.

Mirrored in web/src/answers/spelling.ts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

_MAX_GUESSES = 2
_MIN_TYPO_LENGTH = 4
_SHORTHAND = re.compile("[b-df-hj-np-tv-xz]{2,4}")


class Spelling:
    def __init__(self, terms: Iterable[str]) -> None:
        """`terms` must be ordered by frequency, commonest first."""
        # People seldom get the first letter wrong.
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)
        for term in filter(str.isalpha, terms):
            self._by_initial[term[0]].append(term)

    def corrections(self, term: str) -> list[str]:
        known = self._by_initial.get(term[0], [])
        if _SHORTHAND.fullmatch(term):
            # Stems have no plural, so "hrs" is looked for as "hr".
            letters = term.removesuffix("s") if len(term) > 2 else term
            guesses = (each for each in known if re.match(".{0,3}".join(letters), each))
        elif term.isalpha() and len(term) >= _MIN_TYPO_LENGTH:
            near = _one_letter_deletions(term)
            similar_length = (each for each in known if abs(len(each) - len(term)) <= 1)
            guesses = (each for each in similar_length if near & _one_letter_deletions(each))
        else:
            return []
        return list(islice(guesses, _MAX_GUESSES))


def _one_letter_deletions(term: str) -> set[str]:
    """Two terms share one of these if a letter was added, dropped, changed or moved."""
    return {term[:at] + term[at + 1 :] for at in range(len(term) + 1)}
