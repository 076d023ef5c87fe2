"""BM25 over the passages of one language.

Mirrored in web/src/answers/keywords.ts.
"""

import math
from array import array
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tabside.index.spelling import Spelling

_K1, _B = 1.2, 0.75
_MAX_CORRECTED_TERMS = 8


class KeywordIndex:
    """An inverted index whose postings carry their final weight, so a search only adds."""

    def __init__(self, passages: Iterable[tuple[int, str]]) -> None:
        """Index each row's terms, which are separated by spaces."""
        self._vocabulary: dict[str, int] = {}
        terms, counts, rows, distinct, lengths = (array("i") for _ in range(5))
        for row, text in passages:
            tally = Counter(text.split())
            terms.extend(self._vocabulary.setdefault(t, len(self._vocabulary)) for t in tally)
            counts.extend(tally.values())
            rows.append(row)
            distinct.append(len(tally))
            lengths.append(tally.total())
        self.rows = np.asarray(rows)

        length = np.asarray(lengths, dtype=np.float32)
        self.mean_length = max(float(length.mean()), 1)
        damping = np.repeat(_K1 * (1 - _B + _B * length / self.mean_length), distinct)
        count = np.asarray(counts, dtype=np.float32)
        by_term = np.argsort(terms, kind="stable")
        self._posting_rows = np.repeat(self.rows, distinct)[by_term]
        self._posting_weights = (count * (_K1 + 1) / (count + damping))[by_term]
        self._starts = np.concatenate(([0], np.cumsum(np.bincount(np.asarray(terms)))))

    def __contains__(self, term: str) -> bool:
        return term in self._vocabulary

    def weight(self, term: str) -> float:
        """The term's inverse document frequency."""
        postings = self._postings(term)
        matches = postings.stop - postings.start
        return math.log(1 + (len(self.rows) - matches + 0.5) / (matches + 0.5))

    def add_scores(self, terms: Iterable[str], scores: NDArray[np.float32]) -> None:
        """Adds BM25 as a share of what a passage with every term once would get."""
        wanted = list(dict.fromkeys(terms))
        unknown = [term for term in wanted if term not in self][:_MAX_CORRECTED_TERMS]
        corrected = {term: self._spelling.corrections(term) for term in unknown}
        term_scores, total = np.zeros_like(scores), 0.0
        for term in wanted:
            forms = corrected.get(term) or [term]
            total += max(map(self.weight, forms))
            for form in forms:
                postings = self._postings(form)
                weights = self.weight(form) * self._posting_weights[postings]
                term_scores[self._posting_rows[postings]] += weights
        scores += term_scores / (total or 1)

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(sorted(self._vocabulary, key=lambda term: (self.weight(term), term)))

    def _postings(self, term: str) -> slice:
        if (number := self._vocabulary.get(term)) is None:
            return slice(0, 0)
        return slice(int(self._starts[number]), int(self._starts[number + 1]))
