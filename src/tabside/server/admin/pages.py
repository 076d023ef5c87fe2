"""A site's pages, passage by passage."""

from typing import Annotated

from fastapi import HTTPException, Query, Response

from tabside.owner import changes
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager, SiteVisit
from tabside.store.pages import PageEntry

router = site_router()

PER_PAGE = 50
Skip = Annotated[int, Query(ge=0, le=10**9)]


@router.get("/pages")
def listing(visit: Manager, q: str = "", skip: Skip = 0) -> Response:
    found = visit.desk.store.pages.find(visit.desk.site, q.strip(), skip, PER_PAGE + 1)
    return visit.page("pages", rows=found, q=q, skip=skip, per_page=PER_PAGE)


@router.get("/pages/{number}")
def page(number: int, visit: Manager) -> Response:
    store, entry = visit.desk.store, _entry(visit, number)
    index = store.indexes.live(visit.desk.site.id)
    passages = store.passages.of_page(index, entry.version) if index else []
    return visit.page("page", entry=entry, passages=passages)


@router.post("/pages/{number}/published")
def set_published(number: int, visit: Manager) -> Response:
    published = visit.text("published") == "yes"
    notices = changes.set_published(visit.desk, _entry(visit, number), published)
    message = "The page is back in replies." if published else "The page is out of every reply."
    return visit.done(f"/pages/{number}", message, notices)


@router.post("/pages/{number}/remove")
def remove(number: int, visit: Manager) -> Response:
    notices = changes.remove_upload(visit.desk, _entry(visit, number))
    return visit.done("/pages", "Deleted the file.", notices)


def _entry(visit: SiteVisit, number: int) -> PageEntry:
    if not (entry := number < 2**31 and visit.desk.store.pages.entry(visit.desk.site, number)):
        raise HTTPException(404, "The site has no such page.")
    return entry
