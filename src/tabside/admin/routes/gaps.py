"""What visitors asked and the site could not answer."""

from fastapi import Response

from tabside.admin.paging import PER_PAGE, Skip
from tabside.admin.request import FromSiteManager, download
from tabside.admin.router import site_router
from tabside.admin.settings import configure
from tabside.answers.gaps import dismiss, export_gaps, group_gaps

router = site_router()


@router.get("/gaps")
def page(request: FromSiteManager, skip: Skip = 0) -> Response:
    rows = group_gaps(request.context)[skip : skip + PER_PAGE + 1]
    return request.page("gaps", rows=rows, skip=skip, per_page=PER_PAGE)


@router.get("/gaps.csv")
def export(request: FromSiteManager) -> Response:
    return download(
        f"{request.context.site.name}-gaps.csv", export_gaps(group_gaps(request.context))
    )


@router.post("/gaps")
def turn_on(request: FromSiteManager) -> Response:
    configure(request.context, {"gaps": True})
    return request.redirect("/gaps", "Unanswered questions are now kept, and the widget says so.")


@router.post("/gaps/{number}/remove")
def remove(number: int, request: FromSiteManager) -> Response:
    dismiss(request.context, number)
    return request.redirect("/gaps", "Dismissed.")
