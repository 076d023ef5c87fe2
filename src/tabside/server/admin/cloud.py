"""The cloud endpoint, which all sites share."""

from fastapi import Response

from tabside.cloud.setup import save_endpoint
from tabside.errors import TabsideError
from tabside.owner.activation import review
from tabside.server.admin.routes import admin_router
from tabside.server.admin.visit import Owner, Visit

router = admin_router("/cloud")

_SHOWN = ("url", "model", "kind", "daily_tokens")


@router.get("")
def page(visit: Owner) -> Response:
    values = {}
    if endpoint := visit.state.endpoint:
        values = endpoint.model_dump(mode="json", include={*_SHOWN, "review"})
        # An address from the environment may hold a login or a key of its own.
        values["url"] = endpoint.url.host if visit.state.cloud else values["url"]
    return _page(visit, values)


def _page(visit: Visit, values: object, error: TabsideError | None = None) -> Response:
    endpoint = visit.state.endpoint
    has_key = bool(endpoint and endpoint.key.get_secret_value())
    return visit.page("cloud", error, values=values, has_key=has_key, fixed=bool(visit.state.cloud))


@router.post("")
def save(visit: Owner) -> Response:
    state = visit.state
    values = {name: visit.text(name) for name in _SHOWN} | {"review": visit.text("review") or "no"}
    try:
        save_endpoint(state.store, values | {"key": visit.text("key")})
    except TabsideError as error:
        return _page(visit, values | {"review": bool(visit.text("review"))}, error)
    notices = [
        f"{s.name}. {each}" for s in state.store.sites.all() for each in review(state.desk(s))
    ]
    return visit.done("/admin/cloud", "Saved.", notices)
