"""Going live: a model's test in the owner's browser, its activation, and the widget's check."""

from fastapi import Response
from pydantic import TypeAdapter, ValidationError

from tabside.admin.request import FromSiteManager
from tabside.admin.router import site_router
from tabside.admin.settings import configure
from tabside.admin.widget_check import check_pages
from tabside.answers import activation
from tabside.answers.activation import TestRun
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.routing import preview
from tabside.settings import ANSWER_WRITER, AnswerRole, Settings

router = site_router()

_RUNS = TypeAdapter(list[TestRun])
_MAX_QUESTIONS = 20


@router.get("/live")
def page(request: FromSiteManager, check: bool = False) -> Response:
    indexed = request.context.store.indexes.live(request.context.site.id)
    checks = check_pages(request.context, request.server, not request.is_owner) if check else None
    upgrades = _upgradable(request.context.site.settings)
    better = catalogue.writer(ANSWER_WRITER).label
    return request.page("live", indexed=indexed, checks=checks, upgrades=upgrades, better=better)


def _upgradable(settings: Settings) -> list[str]:
    """The GPU roles whose model is one that the taught writer was made to replace."""
    return [r for r in ("writer", "mobile_writer") if getattr(settings, r).startswith("smollm2-")]


@router.post("/live/{role}/upgrade")
def upgrade(role: AnswerRole, request: FromSiteManager) -> Response:
    if role not in _upgradable(request.context.site.settings):
        raise TabsideError("These visitors have no model that it would replace")
    configure(request.context, {role: ANSWER_WRITER})
    return request.redirect(
        f"/live/{role}", "Visitors get quotes until you activate the new model."
    )


@router.get("/live/{role}")
def test_page(role: AnswerRole, request: FromSiteManager) -> Response:
    earlier = request.context.store.activations.all(request.context.site)
    saved = dict.fromkeys(each.question for stored in earlier.values() for each in stored.questions)
    problem = request.state.unprepared.get(getattr(request.context.site.settings, role, ""))
    ticket = activation.issue_ticket(request.context, role)
    page = request.page("test", problem, role=role, ticket=ticket, saved=[*saved][:_MAX_QUESTIONS])
    store, site = request.context.store, request.context.site
    relay = f"/api/v1/sites/{site.name}/cloud"
    preview.grant(request.http, page, preview.TEST_COOKIE, preview.token(store, site), relay)
    return page


@router.post("/live/{role}")
def activate(role: AnswerRole, request: FromSiteManager) -> Response:
    try:
        runs = _RUNS.validate_json(request.text("runs"))[:_MAX_QUESTIONS]
    except ValidationError:
        raise TabsideError("Run the test first") from None
    activation.activate(
        request.context, role, request.text("ticket"), runs, request.text("keep") == "yes"
    )
    return request.redirect("/live?check=1", "Written answers are live.")


@router.post("/live/{role}/remove")
def withdraw(role: AnswerRole, request: FromSiteManager) -> Response:
    request.context.store.activations.put(request.context.site, role, None)
    return request.redirect("/live", "These visitors get quotes.")
