"""A site's pages, passage by passage."""

from fastapi import HTTPException, Response

from tabside.admin.content import remove_upload, set_published
from tabside.admin.paging import PER_PAGE, Skip
from tabside.admin.request import FromSiteManager, SiteAdminRequest
from tabside.admin.router import site_router
from tabside.store.pages import PageEntry

router = site_router()


@router.get("/pages")
def listing(request: FromSiteManager, q: str = "", skip: Skip = 0) -> Response:
    entries = request.context.store.pages.find(request.context.site, q.strip(), skip, PER_PAGE + 1)
    return request.page("pages", rows=entries, q=q, skip=skip, per_page=PER_PAGE)


@router.get("/pages/{number}")
def page(number: int, request: FromSiteManager) -> Response:
    store, entry = request.context.store, _entry(request, number)
    index = store.indexes.live(request.context.site.id)
    passages = store.passages.of_page(index, entry.version) if index else []
    return request.page("page", entry=entry, passages=passages)


@router.post("/pages/{number}/published")
def publish_or_withdraw(number: int, request: FromSiteManager) -> Response:
    published = request.text("published") == "yes"
    notices = set_published(request.context, _entry(request, number), published)
    message = "The page is back in replies." if published else "The page is out of every reply."
    return request.redirect(f"/pages/{number}", message, notices)


@router.post("/pages/{number}/remove")
def remove(number: int, request: FromSiteManager) -> Response:
    notices = remove_upload(request.context, _entry(request, number))
    return request.redirect("/pages", "Deleted the file.", notices)


def _entry(request: SiteAdminRequest, number: int) -> PageEntry:
    if not (
        entry := number < 2**31 and request.context.store.pages.entry(request.context.site, number)
    ):
        raise HTTPException(404, "The site has no such page.")
    return entry
