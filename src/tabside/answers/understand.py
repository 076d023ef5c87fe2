"""The first step: a message's language, its intent, and whether it follows on.

Mirrored in web/src/answers/understand.ts.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from tabside.answers.language import message_language
from tabside.answers.messages import Question, Turn
from tabside.models.judge import Judge
from tabside.models.pairs import Intent

_HISTORY_TURNS = 2
_QUESTION_CHARACTERS, _ANSWER_CHARACTERS = 120, 200


@dataclass(frozen=True, slots=True)
class Query:
    lang: str
    intent: Intent
    message: str
    """What the judge reads as the question."""
    earlier: str
    """The conversation, if the message needs it."""
    wordings: tuple[str, ...]
    """What is searched for: the visitor's words and, for a follow-up, a fuller form."""

    @property
    def follow_up(self) -> bool:
        return len(self.wordings) > 1


def understand(request: Question, judge: Judge, site_languages: Sequence[str]) -> Query:
    """`site_languages` is ordered by size, largest first."""
    message, earlier = request.question, conversation(request.history)
    classification, lang = judge.classify(message, earlier), request.lang
    if not lang:
        assumed = request.page_lang
        if before := " ".join(turn.question for turn in request.history[-_HISTORY_TURNS:]):
            assumed = message_language(before, judge.classify(before), assumed, site_languages)
        lang = message_language(message, classification, assumed, site_languages)
    if request.rewritten and request.rewritten != message:
        return Query(lang, "question", request.rewritten, "", (message, request.rewritten))
    if classification.follows:
        return follow_up_query(message, earlier, lang, classification.intent)
    return Query(lang, classification.intent, message, "", (message,))


def follow_up_query(message: str, earlier: str, lang: str, intent: Intent = "question") -> Query:
    return Query(lang, intent, message, earlier, (message, f"{message} {earlier}"))


def conversation(history: Sequence[Turn]) -> str:
    """The last exchange and then the question before it, so that cutting loses the oldest."""
    if not history:
        return ""
    last, *older = reversed(history[-_HISTORY_TURNS:])
    texts = [last.question[:_QUESTION_CHARACTERS], last.answer[:_ANSWER_CHARACTERS]]
    texts += [turn.question[:_QUESTION_CHARACTERS] for turn in older]
    return " / ".join(filter(None, texts))
