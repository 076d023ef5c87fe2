"""The forms that the assistant may help to fill in."""

from fastapi import Response

from tabside.errors import TabsideError
from tabside.owner import changes
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager

router = site_router()


@router.get("/forms")
def page(visit: Manager) -> Response:
    return visit.page("forms", forms=visit.desk.store.forms.found(visit.desk.site))


@router.post("/forms")
def decide(visit: Manager) -> Response:
    forms = visit.desk.store.forms.found(visit.desk.site)
    if not (found := next((each for each in forms if each.key == visit.text("form")), None)):
        raise TabsideError("That form has changed since this page was shown")
    if visit.text("decision") == "authorise":
        notices = changes.authorise_form(visit.desk, found, visit.text("purpose"))
        return visit.done("/forms", "The assistant may now offer the form.", notices)
    notices = changes.revoke_form(visit.desk, found)
    return visit.done("/forms", "The assistant no longer offers the form.", notices)
