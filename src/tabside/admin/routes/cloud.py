"""The cloud endpoint, which all sites share."""

from fastapi import Response

from tabside.admin.request import AdminRequest, FromOwner
from tabside.admin.router import admin_router
from tabside.answers.activation import withdraw_outdated
from tabside.answers.cloud.setup import save_endpoint
from tabside.errors import TabsideError

router = admin_router("/cloud")

_FORM_FIELDS = ("url", "model", "kind", "daily_tokens")


@router.get("")
def page(request: FromOwner) -> Response:
    values = {}
    if endpoint := request.state.endpoint:
        values = endpoint.model_dump(mode="json", include={*_FORM_FIELDS, "review"})
        # Show only the host of a URL from the environment, since it may contain credentials.
        values["url"] = endpoint.url.host if request.state.cloud else values["url"]
    return _page(request, values)


def _page(request: AdminRequest, values: object, error: TabsideError | None = None) -> Response:
    endpoint = request.state.endpoint
    has_key = bool(endpoint and endpoint.key.get_secret_value())
    return request.page(
        "cloud", error, values=values, has_key=has_key, fixed=bool(request.state.cloud)
    )


@router.post("")
def save(request: FromOwner) -> Response:
    state = request.state
    values = {name: request.text(name) for name in _FORM_FIELDS} | {
        "review": request.text("review") or "no"
    }
    try:
        save_endpoint(state.store, values | {"key": request.text("key")})
    except TabsideError as error:
        return _page(request, values | {"review": bool(request.text("review"))}, error)
    notices = [
        f"{s.name}. {each}"
        for s in state.store.sites.all()
        for each in withdraw_outdated(state.context_of(s))
    ]
    return request.redirect("/admin/cloud", "Saved.", notices)
