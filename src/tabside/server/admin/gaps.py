"""What visitors asked and the site could not answer."""

from fastapi import Response

from tabside.owner import changes
from tabside.owner.gaps import dismiss, export_gaps, groups
from tabside.server.admin.pages import PER_PAGE, Skip
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager, download

router = site_router()


@router.get("/gaps")
def page(visit: Manager, skip: Skip = 0) -> Response:
    rows = groups(visit.desk)[skip : skip + PER_PAGE + 1]
    return visit.page("gaps", rows=rows, skip=skip, per_page=PER_PAGE)


@router.get("/gaps.csv")
def export(visit: Manager) -> Response:
    return download(f"{visit.desk.site.name}-gaps.csv", export_gaps(groups(visit.desk)))


@router.post("/gaps")
def turn_on(visit: Manager) -> Response:
    changes.configure(visit.desk, {"gaps": True})
    return visit.done("/gaps", "Unanswered questions are now kept, and the widget says so.")


@router.post("/gaps/{number}/remove")
def remove(number: int, visit: Manager) -> Response:
    dismiss(visit.desk, number)
    return visit.done("/gaps", "Dismissed.")
