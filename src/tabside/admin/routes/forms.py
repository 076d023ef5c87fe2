"""The forms that the assistant may help to fill in."""

from fastapi import Response

from tabside.admin.request import FromSiteManager
from tabside.admin.router import site_router
from tabside.answers.forms import authorise_form, revoke_form
from tabside.errors import TabsideError

router = site_router()


@router.get("/forms")
def page(request: FromSiteManager) -> Response:
    return request.page("forms", forms=request.context.store.forms.found(request.context.site))


@router.post("/forms")
def decide(request: FromSiteManager) -> Response:
    forms = request.context.store.forms.found(request.context.site)
    if not (form := next((each for each in forms if each.key == request.text("form")), None)):
        raise TabsideError("That form has changed since this page was shown")
    if request.text("decision") == "authorise":
        notices = authorise_form(request.context, form, request.text("purpose"))
        return request.redirect("/forms", "The assistant may now offer the form.", notices)
    notices = revoke_form(request.context, form)
    return request.redirect("/forms", "The assistant no longer offers the form.", notices)
