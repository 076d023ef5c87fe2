"""The list of sites, and each site's overview."""

from typing import Annotated

from fastapi import Query, Response

from tabside.errors import TabsideError
from tabside.owner.overview import OUTCOMES, overview
from tabside.server.admin.routes import admin_router
from tabside.server.admin.visit import Manager, Member, Owner, Visit
from tabside.settings import Settings

router = admin_router()


@router.get("")
def page(visit: Member) -> Response:
    return _page(visit)


def _page(visit: Visit, error: TabsideError | None = None) -> Response:
    state = visit.state
    sites = [
        (site, state.store.pages.languages(site).total(), overview(state.desk(site), 30).total)
        for site in state.store.sites.all()
        if visit.account and visit.account.may_manage(site)
    ]
    return visit.page("sites", error, sites=sites)


@router.post("/sites")
def add(visit: Owner) -> Response:
    sites, name = visit.state.store.sites, visit.text("name").strip()
    changes = {key: Settings.typed(key, visit.text(key)) for key in ("title", "origins", "contact")}
    try:
        Settings.model_validate({}).changed(changes)
        if any(site.name == name for site in sites.all()):
            raise TabsideError(f"There is already a site {name!r}")
        sites.configure(sites.ensure(name), changes)
    except TabsideError as error:
        return _page(visit, error)
    return visit.done(f"/admin/sites/{name}/sources", "The site is ready for its first source.")


@router.get("/sites/{site}")
def overview_page(visit: Manager, days: Annotated[int, Query(ge=1, le=366)] = 30) -> Response:
    store, site = visit.desk.store, visit.desk.site
    pages = store.pages.languages(site).total()
    return visit.page("overview", use=overview(visit.desk, days), outcomes=OUTCOMES, pages=pages)


@router.post("/sites/{site}/remove")
def remove(visit: Manager, owner: Owner) -> Response:
    site = visit.desk.site
    if visit.text("name").strip() != site.name:
        raise TabsideError(f"Type {site.name} to delete the site")
    with visit.desk.store.sole_indexer(site):
        visit.desk.store.sites.remove(site)
    return owner.done("/admin", f"Deleted {site.name}.")
