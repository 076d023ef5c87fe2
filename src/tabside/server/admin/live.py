"""Going live: a model's test in the owner's browser, its activation, and the widget's check."""

from fastapi import Response
from pydantic import TypeAdapter, ValidationError

from tabside.errors import TabsideError
from tabside.owner import activation
from tabside.owner.activation import Role, Run
from tabside.owner.widget_check import check_pages
from tabside.server import preview
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager

router = site_router()

_RUNS = TypeAdapter(list[Run])
_MOST_QUESTIONS = 20


@router.get("/live")
def page(visit: Manager, check: bool = False) -> Response:
    indexed = visit.desk.store.indexes.live(visit.desk.site.id)
    checks = check_pages(visit.desk, visit.server, not visit.is_owner) if check else None
    return visit.page("live", indexed=indexed, checks=checks)


@router.get("/live/{role}")
def test_page(role: Role, visit: Manager) -> Response:
    earlier = visit.desk.store.activations.all(visit.desk.site)
    saved = dict.fromkeys(each.question for found in earlier.values() for each in found.questions)
    problem = visit.state.unprepared.get(getattr(visit.desk.site.settings, role, ""))
    ticket = activation.issue_ticket(visit.desk, role)
    page = visit.page("test", problem, role=role, ticket=ticket, saved=[*saved][:_MOST_QUESTIONS])
    store, site = visit.desk.store, visit.desk.site
    relay = f"/api/v1/sites/{site.name}/cloud"
    preview.grant(visit.request, page, preview.TEST_COOKIE, preview.token(store, site), relay)
    return page


@router.post("/live/{role}")
def activate(role: Role, visit: Manager) -> Response:
    try:
        runs = _RUNS.validate_json(visit.text("runs"))[:_MOST_QUESTIONS]
    except ValidationError:
        raise TabsideError("Run the test first") from None
    activation.activate(visit.desk, role, visit.text("ticket"), runs, visit.text("keep") == "yes")
    return visit.done("/live?check=1", "Written answers are live.")


@router.post("/live/{role}/remove")
def withdraw(role: Role, visit: Manager) -> Response:
    visit.desk.store.activations.put(visit.desk.site, role, None)
    return visit.done("/live", "These visitors get quotes.")
