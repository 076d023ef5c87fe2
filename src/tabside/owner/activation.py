"""Written answers are live only as they were tested."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, get_args

from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer
from pydantic import BaseModel

from tabside.answers.messages import AskRequest, QuestionText, SearchRequest
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.library import recipe_key
from tabside.owner.desk import Desk
from tabside.settings import BROWSER_WRITER, NO_WRITER
from tabside.store.activations import Activation, Fingerprint, TestedQuestion
from tabside.store.copies import Copy

Role = Literal["writer", "mobile_writer", "cpu_writer", "browser_writer", "cloud"]
ROLES: tuple[Role, ...] = get_args(Role)
AUDIENCES: dict[str, str] = {
    "writer": "Desktops",
    "mobile_writer": "Phones and tablets",
    "cpu_writer": "Devices without a GPU",
    "browser_writer": "Browsers with a built-in model",
    "cloud": "The cloud model",
}
_SHAPE_ANSWERS = {"role", "instructions", "passages", "per_page", "threshold", "privacy"}
_TICKET_SECONDS = 6 * 3600


class Run(BaseModel):
    """One question of a test, and where its answer came from."""

    question: QuestionText
    tier: Literal["quote", "device", "cloud"]


@dataclass(frozen=True, slots=True)
class Standing:
    role: Role
    model: str | None
    """The model's label. None if the site has no such model."""
    activation: Activation | None
    live: bool


def standings(desk: Desk) -> list[Standing]:
    """Compares afresh, so that a change counts even before `review` has recorded it."""
    stored = desk.store.activations.all(desk.site)
    found = []
    for role in ROLES:
        model, activation = _model(desk, role), stored.get(role)
        if activation and not activation.withdrawn:
            reason = _outdated(activation, _fingerprint(desk, role))
            activation = activation.model_copy(update={"withdrawn": reason})
        live = bool(model and activation and not activation.withdrawn)
        found.append(Standing(role, model and model[0], activation, live))
    return found


def live_roles(desk: Desk) -> list[Role]:
    return [each.role for each in standings(desk) if each.live]


def review(desk: Desk) -> list[str]:
    """Withdraw each activation that a change has outdated, and say why."""
    desk, notices = desk.reloaded(), []
    for role in ROLES:
        activation = desk.store.activations.all(desk.site).get(role)
        if not activation or activation.withdrawn:
            continue
        now = _fingerprint(desk, role)
        reason = _outdated(activation, now)
        if not reason and now.content != activation.tested.content:
            reason = _lost_answer(desk, activation.questions)
        tested = activation.tested.model_copy(update={"content": now.content})
        if reason or tested != activation.tested:
            changed = activation.model_copy(update={"withdrawn": reason, "tested": tested})
            desk.store.activations.put(desk.site, role, changed, instead_of=activation)
        if reason:
            notices.append(f"{AUDIENCES[role]}: written answers are off, because {reason}.")
    return notices


def issue_ticket(desk: Desk, role: Role) -> str:
    """Signs what a test is about to run on."""
    if not desk.store.indexes.live(desk.site.id):
        raise TabsideError("Index the site before testing it")
    if not _model(desk, role):
        raise TabsideError(f"There is no model to test for: {AUDIENCES[role].lower()}")
    return _signer(desk, role).dumps(_fingerprint(desk, role).model_dump())


def activate(desk: Desk, role: Role, ticket: str, runs: Sequence[Run], keep: bool) -> None:
    try:
        tested = Fingerprint(**_signer(desk, role).loads(ticket, max_age=_TICKET_SECONDS))
    except SignatureExpired:
        raise TabsideError("The test is too old. Run it again") from None
    except BadData:
        raise TabsideError("The test was not run for this site and model") from None
    activation = Activation(tested=tested, questions=(), keep=False, time=int(time.time()))
    if reason := _outdated(activation, _fingerprint(desk, role)):
        raise TabsideError(f"Run the test again, because {reason}")
    if all(run.tier == "quote" for run in runs):
        raise TabsideError("The model must write at least one answer that passes the checks")
    asked = (_answer(desk, question) for question in dict.fromkeys(run.question for run in runs))
    questions = tuple(filter(None, asked))
    copy = Copy(
        before="publishing written answers",
        settings=desk.site.settings.model_dump(mode="json"),
        cards=dict(desk.store.cards.all(desk.site)),
    )
    desk.store.copies.add(desk.site, copy)
    kept = activation.model_copy(update={"questions": questions, "keep": keep})
    desk.store.activations.put(desk.site, role, kept)


def _signer(desk: Desk, role: Role) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(desk.store.secrets.key("tests"), f"{desk.site.name} {role}")


def _model(desk: Desk, role: Role) -> tuple[str, str] | None:
    """Its label, and what identifies it."""
    if role == "cloud":
        if not desk.cloud or desk.site.settings.privacy == "device":
            return None
        return desk.cloud.model, desk.cloud.model_dump_json(include={"url", "model", "review"})
    settings = desk.site.settings
    built_in = NO_WRITER if settings.writer == NO_WRITER else BROWSER_WRITER
    if (name := getattr(settings, role, built_in)) != NO_WRITER:
        with suppress(TabsideError):
            profile = catalogue.writer(name)
            return profile.label, recipe_key(profile)
    return None


def _fingerprint(desk: Desk, role: Role) -> Fingerprint:
    index, model = desk.store.indexes.live(desk.site.id), _model(desk, role)
    # A command may run without the server's environment, and so not know the cloud model.
    unknown = role == "cloud" and not model
    return Fingerprint(
        model="" if unknown else _digest(model[1] if model else NO_WRITER),
        settings=_digest(desk.site.settings.model_dump_json(include=_SHAPE_ANSWERS)),
        index=f"{index.id} {index.weights}" if index else "",
        content=index.text_revision if index else 0,
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _outdated(activation: Activation, now: Fingerprint) -> str:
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


def _answer(desk: Desk, question: str) -> TestedQuestion | None:
    desk.assistant.corpus(desk.site, fresh=True)
    reply = desk.assistant.ask(desk.site, AskRequest(question=question))
    if reply.status != "answered":
        return None
    return TestedQuestion(question=question, page=_page(reply.sources[0].url), quote=reply.text)


def _page(url: str) -> str:
    return url.partition("#")[0]


def _lost_answer(desk: Desk, questions: Sequence[TestedQuestion]) -> str:
    """An answer may be reworded or move, but not both at once."""
    for tested in questions:
        now = _answer(desk, tested.question)
        found = desk.assistant.search(desk.site, SearchRequest(question=tested.question))
        pages = {_page(passage.url) for passage in found.passages}
        if not now or (now.quote != tested.quote and tested.page not in pages):
            return f"the answer to “{tested.question}” was lost"
    return ""
