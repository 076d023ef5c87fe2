"""Activation: a model writes answers for visitors only after the owner has tested it.

A fingerprint records what was tested: the model, the settings, the index and the content. When it
changes, the activation is withdrawn and visitors get quotes again. With `keep`, a change of content
withdraws it only if a tested answer is lost.
"""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer
from pydantic import BaseModel

from tabside.answers.context import SiteContext
from tabside.answers.messages import AskRequest, QuestionText, SearchRequest
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.library import recipe_key
from tabside.settings import ANSWER_ROLES, ANSWER_WRITER, BROWSER_WRITER, NO_WRITER, AnswerRole
from tabside.store.activations import Activation, Fingerprint, TestedQuestion
from tabside.store.history import HistoryEntry

AUDIENCES: dict[str, str] = {
    "writer": "Desktops",
    "mobile_writer": "Phones and tablets",
    "cpu_writer": "Devices without a GPU",
    "browser_writer": "Browsers with a built-in model",
    "cloud": "The cloud model",
}
_SETTINGS_AFFECTING_ANSWERS = {
    "role",
    "instructions",
    "passages",
    "per_page",
    "threshold",
    "privacy",
}
_TICKET_SECONDS = 6 * 3600


class TestRun(BaseModel):
    """One question of a test, and where its answer came from."""

    question: QuestionText
    tier: Literal["quote", "device", "cloud"]


@dataclass(frozen=True, slots=True)
class ActivationStatus:
    role: AnswerRole
    model: str | None
    """The model's label. None if the site has no such model."""
    activation: Activation | None
    live: bool


def activation_statuses(context: SiteContext) -> list[ActivationStatus]:
    """Checks each fingerprint now, so that a change counts before `withdraw_outdated` saves it."""
    stored = context.store.activations.all(context.site)
    statuses = []
    for role in ANSWER_ROLES:
        model, activation = _model_identity(context, role), stored.get(role)
        if activation and not activation.withdrawn:
            reason = _outdated_reason(activation, _fingerprint(context, role))
            activation = activation.model_copy(update={"withdrawn": reason})
        live = bool(model and activation and not activation.withdrawn)
        statuses.append(ActivationStatus(role, model and model[0], activation, live))
    return statuses


def live_roles(context: SiteContext) -> list[AnswerRole]:
    return [each.role for each in activation_statuses(context) if each.live]


def withdraw_outdated(context: SiteContext) -> list[str]:
    """Withdraw each activation that a change has outdated, and say why."""
    context, notices = context.reloaded(), []
    for role in ANSWER_ROLES:
        activation = context.store.activations.all(context.site).get(role)
        if not activation or activation.withdrawn:
            continue
        now = _fingerprint(context, role)
        reason = _outdated_reason(activation, now)
        if not reason and now.content != activation.tested.content:
            reason = _lost_answer_reason(context, activation.questions)
        tested = activation.tested.model_copy(update={"content": now.content})
        if reason or tested != activation.tested:
            changed = activation.model_copy(update={"withdrawn": reason, "tested": tested})
            context.store.activations.put(context.site, role, changed, instead_of=activation)
        if reason:
            notices.append(f"{AUDIENCES[role]}: written answers are off, because {reason}.")
    return notices


def issue_ticket(context: SiteContext, role: AnswerRole) -> str:
    """Signs the current fingerprint, so that `activate` can tell whether it changed meanwhile."""
    if not context.store.indexes.live(context.site.id):
        raise TabsideError("Index the site before testing it")
    if not _model_identity(context, role):
        raise TabsideError(f"There is no model to test for: {AUDIENCES[role].lower()}")
    return _signer(context, role).dumps(_fingerprint(context, role).model_dump())


def activate(
    context: SiteContext, role: AnswerRole, ticket: str, runs: Sequence[TestRun], keep: bool
) -> None:
    try:
        tested = Fingerprint(**_signer(context, role).loads(ticket, max_age=_TICKET_SECONDS))
    except SignatureExpired:
        raise TabsideError("The test is too old. Run it again") from None
    except BadData:
        raise TabsideError("The test was not run for this site and model") from None
    activation = Activation(tested=tested, questions=(), keep=False, time=int(time.time()))
    if reason := _outdated_reason(activation, _fingerprint(context, role)):
        raise TabsideError(f"Run the test again, because {reason}")
    if all(run.tier == "quote" for run in runs):
        raise TabsideError("The model must write at least one answer that passes the checks")
    asked = (_answer(context, question) for question in dict.fromkeys(run.question for run in runs))
    questions = tuple(filter(None, asked))
    entry = HistoryEntry(
        before="publishing written answers",
        settings=context.site.settings.model_dump(mode="json"),
        cards=dict(context.store.cards.all(context.site)),
    )
    context.store.history.add(context.site, entry)
    kept = activation.model_copy(update={"questions": questions, "keep": keep})
    context.store.activations.put(context.site, role, kept)


def _signer(context: SiteContext, role: AnswerRole) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(context.store.secrets.key("tests"), f"{context.site.name} {role}")


def _model_identity(context: SiteContext, role: AnswerRole) -> tuple[str, str] | None:
    """The label of the role's model and a string that identifies it, or None if it has none."""
    if role == "cloud":
        if not context.cloud or context.site.settings.privacy == "device":
            return None
        return context.cloud.model, context.cloud.model_dump_json(
            include={"url", "model", "review"}
        )
    settings = context.site.settings
    built_in = NO_WRITER if settings.writer == NO_WRITER else BROWSER_WRITER
    if (name := getattr(settings, role, built_in)) != NO_WRITER:
        with suppress(TabsideError):
            profile = catalogue.writer(name)
            return profile.label, recipe_key(profile)
    return None


def _fingerprint(context: SiteContext, role: AnswerRole) -> Fingerprint:
    index, model = context.store.indexes.live(context.site.id), _model_identity(context, role)
    # A command may run without the server's environment, and so not know the cloud model.
    unknown = role == "cloud" and not model
    settings = context.site.settings
    unread = {"role", "instructions"} if getattr(settings, role, "") == ANSWER_WRITER else set()
    return Fingerprint(
        model="" if unknown else _digest(model[1] if model else NO_WRITER),
        settings=_digest(settings.model_dump_json(include=_SETTINGS_AFFECTING_ANSWERS - unread)),
        index=f"{index.id} {index.weights}" if index else "",
        content=index.text_revision if index else 0,
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _outdated_reason(activation: Activation, now: Fingerprint) -> str:
    tested = activation.tested
    if now.model and now.model != tested.model:
        return "the model has changed"
    if now.settings != tested.settings:
        return "the instructions or search settings have changed"
    if now.index != tested.index:
        return "the index has been replaced"
    return (
        "the content has changed" if now.content != tested.content and not activation.keep else ""
    )


def _answer(context: SiteContext, question: str) -> TestedQuestion | None:
    context.assistant.corpus(context.site, fresh=True)
    reply = context.assistant.ask(context.site, AskRequest(question=question))
    if reply.status != "answered":
        return None
    return TestedQuestion(question=question, page=_page(reply.sources[0].url), quote=reply.text)


def _page(url: str) -> str:
    return url.partition("#")[0]


def _lost_answer_reason(context: SiteContext, questions: Sequence[TestedQuestion]) -> str:
    """An answer is lost if it is no longer found, or if both its text and its page changed."""
    for tested in questions:
        now = _answer(context, tested.question)
        results = context.assistant.search(context.site, SearchRequest(question=tested.question))
        pages = {_page(passage.url) for passage in results.passages}
        if not now or (now.quote != tested.quote and tested.page not in pages):
            return f"the answer to “{tested.question}” was lost"
    return ""
