"""The list of sites, and each site's overview."""

from typing import Annotated

from fastapi import Query, Response

from tabside.admin.overview import OUTCOMES, overview
from tabside.admin.request import AdminRequest, FromAccount, FromOwner, FromSiteManager
from tabside.admin.router import admin_router
from tabside.errors import TabsideError
from tabside.settings import Settings

router = admin_router()


@router.get("")
def page(request: FromAccount) -> Response:
    return _page(request)


def _page(request: AdminRequest, error: TabsideError | None = None) -> Response:
    state = request.state
    sites = [
        (
            site,
            state.store.pages.languages(site).total(),
            overview(state.context_of(site), 30).total,
        )
        for site in state.store.sites.all()
        if request.account and request.account.may_manage(site)
    ]
    return request.page("sites", error, sites=sites)


@router.post("/sites")
def add(request: FromOwner) -> Response:
    sites, name = request.state.store.sites, request.text("name").strip()
    changes = {
        key: Settings.parse_value(key, request.text(key)) for key in ("title", "origins", "contact")
    }
    try:
        Settings.model_validate({}).with_changes(changes)
        if any(site.name == name for site in sites.all()):
            raise TabsideError(f"There is already a site {name!r}")
        sites.configure(sites.ensure(name), changes)
    except TabsideError as error:
        return _page(request, error)
    return request.redirect(
        f"/admin/sites/{name}/sources", "The site is ready for its first source."
    )


@router.get("/sites/{site}")
def overview_page(
    request: FromSiteManager, days: Annotated[int, Query(ge=1, le=366)] = 30
) -> Response:
    store, site = request.context.store, request.context.site
    pages = store.pages.languages(site).total()
    return request.page(
        "overview", use=overview(request.context, days), outcomes=OUTCOMES, pages=pages
    )


@router.post("/sites/{site}/remove")
def remove(request: FromSiteManager, owner: FromOwner) -> Response:
    site = request.context.site
    if request.text("name").strip() != site.name:
        raise TabsideError(f"Type {site.name} to delete the site")
    with request.context.store.sole_indexer(site):
        request.context.store.sites.remove(site)
    return owner.redirect("/admin", f"Deleted {site.name}.")
