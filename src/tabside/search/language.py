"""Works out which language a question is in.

General detectors need a sentence or two. A question may be one word, so this asks which
language's function words, and which of the site's own vocabularies, it uses.
"""

from tabside.search.corpus import Corpus
from tabside.text.terms import function_words, terms, words


def question_language(text: str, assumed: str | None, corpus: Corpus) -> str:
    question = words(text)

    def recognised(lang: str) -> float:
        common = function_words().get(lang, frozenset())
        vocabulary = corpus.keywords.get(lang)
        count = 0.0
        for word in question:
            if word in common:
                # A function word tells more than one that a site's pages happen to contain.
                count += 1.1
            elif vocabulary and (stems := terms(word, lang)):
                count += sum(stem in vocabulary for stem in stems) / len(stems)
        return count

    # On a tie the earliest wins.
    order = [assumed] if assumed else []
    return max(dict.fromkeys([*order, *corpus.keywords, *function_words()]), key=recognised)
