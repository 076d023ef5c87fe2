"""Which language a text is in."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier  # type: ignore[import-untyped]

from tabside.errors import TabsideError

_SAMPLE_CHARACTERS = 2_000
# A declared language is overruled only by this much text, identified this surely.
_OVERRULE_LENGTH = 400
_OVERRULE_CONFIDENCE = 0.95
# Below this the identifier is guessing, as it does on two or three words.
_MIN_CONFIDENCE = 0.15


@cache
def _identifier() -> LanguageIdentifier:
    try:
        identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    except OSError as error:
        raise TabsideError(f"Cannot unpack the language detector: {error.strerror}") from None
    # Dialects, which have three-letter codes, draw short texts away from their main language.
    identifier.set_languages([label for label in identifier.labels if len(label) == 2])
    return identifier


def _identify(text: str) -> tuple[str, float]:
    middle = max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    language, confidence = _identifier().classify(text[middle : middle + _SAMPLE_CHARACTERS])
    return language, confidence


def detect_language(text: str) -> str:
    """The text's primary language tag. Plain ASCII that is too short to tell counts as English."""
    language, confidence = _identify(text)
    return "en" if confidence < _MIN_CONFIDENCE and text.isascii() else language


def page_language(declared: str, text: str) -> str:
    """The language that a page declares, unless there is none or its text plainly says otherwise.

    Only "en" is doubted: it is what templates say when no one has changed them.
    """
    tag = re.match(r"([a-z]{2,3})(?![a-z])", declared.strip().lower())
    if not tag or tag[1] in ("und", "mul", "zxx"):
        return detect_language(text)
    if tag[1] == "en" and len(text) >= _OVERRULE_LENGTH:
        language, confidence = _identify(text)
        if confidence >= _OVERRULE_CONFIDENCE:
            return language
    return tag[1]
