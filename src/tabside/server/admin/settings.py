"""A site's settings, and the copies that it can go back to."""

from typing import Any

from fastapi import Response

from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.owner import changes
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager, SiteVisit
from tabside.settings import NO_WRITER, WRITER_ROLES, Settings

router = site_router()

_SWITCHES = {name for name, field in Settings.model_fields.items() if field.annotation is bool}


@router.get("/settings")
def page(visit: Manager) -> Response:
    values = visit.desk.site.settings.model_dump()
    return _page(
        visit, values | {name: " ".join(values[name]) for name in ("origins", "languages")}
    )


def _page(visit: SiteVisit, values: Any, error: TabsideError | None = None) -> Response:
    return visit.page("settings", error, values=values, writers=_writers(visit))


def _writers(visit: SiteVisit) -> dict[str, str]:
    """The catalogue, and what the site has. Only the command line can name a model's folder."""
    own = [getattr(visit.desk.site.settings, role) for role in WRITER_ROLES]
    listed = {
        profile.name: f"{profile.label}, {profile.megabytes:,} MB"
        + ("" if profile.tested else " (untried)")
        for profile in catalogue.profiles()
        if type(profile) is catalogue.WriterProfile and profile.files
    }
    return (
        {NO_WRITER: "None: quotes only"}
        | listed
        | {n: n for n in own if n not in (*listed, NO_WRITER)}
    )


@router.post("/settings")
def save(visit: Manager) -> Response:
    sent = Settings.model_fields.keys() & visit.form.keys() - _SWITCHES - {"tuned"}
    typed = {name: Settings.typed(name, visit.text(name)) for name in sent}
    typed |= {name: name in visit.form for name in _SWITCHES}
    now = visit.desk.site.settings
    try:
        if any(typed.get(role, NO_WRITER) not in _writers(visit) for role in WRITER_ROLES):
            raise TabsideError("Choose one of the listed models")
        # The form sends every field, and a writer that is saved counts as the owner's choice.
        same = {role for role in WRITER_ROLES if typed.get(role) == getattr(now, role)}
        notices = changes.configure(visit.desk, {k: v for k, v in typed.items() if k not in same})
    except TabsideError as error:
        return _page(visit, visit.form, error)
    return visit.done("/settings", "Saved.", notices)


@router.get("/history")
def history(visit: Manager) -> Response:
    return visit.page("history", copies=visit.desk.store.copies.all(visit.desk.site))


@router.post("/history/{number}")
def restore(number: int, visit: Manager) -> Response:
    return visit.done("/history", "Restored.", changes.restore(visit.desk, number))
