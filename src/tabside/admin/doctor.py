"""The device check at /doctor. It needs no account."""

from fastapi import APIRouter, Request, Response

from tabside.admin.templating import templates
from tabside.routing.headers import ISOLATED

router = APIRouter(include_in_schema=False)


@router.get("/doctor")
def doctor_page(request: Request) -> Response:
    return templates.TemplateResponse(request, "doctor.html", headers=ISOLATED)
