"""A site's settings, and the copies that it can go back to."""

from typing import Any

from fastapi import Response

from tabside.admin.request import FromSiteManager, SiteAdminRequest
from tabside.admin.router import site_router
from tabside.admin.settings import configure, restore_entry
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.settings import DEFAULT_THRESHOLD, NO_WRITER, WRITER_ROLES, Settings

router = site_router()

_CHECKBOXES = {name for name, field in Settings.model_fields.items() if field.annotation is bool}


@router.get("/settings")
def page(request: FromSiteManager) -> Response:
    values = request.context.site.settings.model_dump()
    return _page(
        request, values | {name: " ".join(values[name]) for name in ("origins", "languages")}
    )


def _page(request: SiteAdminRequest, values: Any, error: TabsideError | None = None) -> Response:
    return request.page(
        "settings",
        error,
        values=values,
        writers=_writers(request),
        default_threshold=DEFAULT_THRESHOLD,
    )


def _writers(request: SiteAdminRequest) -> dict[str, str]:
    """The catalogue's writers and the site's current ones. Only the CLI can add a folder."""
    own = [getattr(request.context.site.settings, role) for role in WRITER_ROLES]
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
def save(request: FromSiteManager) -> Response:
    sent = Settings.model_fields.keys() & request.form.keys() - _CHECKBOXES - {"tuned"}
    submitted = {name: Settings.parse_value(name, request.text(name)) for name in sent}
    submitted |= {name: name in request.form for name in _CHECKBOXES}
    current = request.context.site.settings
    try:
        if any(submitted.get(role, NO_WRITER) not in _writers(request) for role in WRITER_ROLES):
            raise TabsideError("Choose one of the listed models")
        # Leave out unchanged writers: saving one would stop it following the site's language.
        unchanged = {role for role in WRITER_ROLES if submitted.get(role) == getattr(current, role)}
        notices = configure(
            request.context, {k: v for k, v in submitted.items() if k not in unchanged}
        )
    except TabsideError as error:
        return _page(request, request.form, error)
    return request.redirect("/settings", "Saved.", notices)


@router.get("/history")
def history(request: FromSiteManager) -> Response:
    return request.page("history", copies=request.context.store.history.all(request.context.site))


@router.post("/history/{number}")
def restore(number: int, request: FromSiteManager) -> Response:
    return request.redirect("/history", "Restored.", restore_entry(request.context, number))
