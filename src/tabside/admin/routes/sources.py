"""Where a site's content comes from, and how its indexing is going."""

from typing import Any

from fastapi import HTTPException, Response

from tabside.admin.content import remove_source, upload_files
from tabside.admin.request import FromSiteManager, SiteAdminRequest
from tabside.admin.router import site_router
from tabside.admin.settings import configure
from tabside.admin.sources import find_source, locate_within, plan_source
from tabside.content.sources.read import locate
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.store.sources import ContentSource, SourceOptions

router = site_router()

_EMBEDDERS = {p.name: p for p in catalogue.profiles() if isinstance(p, catalogue.EmbedderProfile)}


@router.get("/sources")
def page(request: FromSiteManager) -> Response:
    return _page(request)


def _page(
    request: SiteAdminRequest, error: TabsideError | None = None, token: str = ""
) -> Response:
    has_token = bool(request.context.store.secrets.get(request.context.site.webhook))
    values = {"embedders": _EMBEDDERS, "token": token, "has_token": has_token}
    return request.page("sources", error, **values, **_status(request))


@router.get("/sources/status")
def status(request: FromSiteManager) -> Response:
    request.notice = None
    return request.page("_indexing", **_status(request))


def _status(request: SiteAdminRequest) -> dict[str, Any]:
    store, site = request.context.store, request.context.site
    return {
        "problem": request.context.assistant.problem(site),
        "job": store.jobs.get(site),
        "sources": [source for source in store.sites.sources(site) if source.kind != "cards"],
        "counts": store.pages.by_source(site),
        "indexes": [
            (index, store.passages.count(index), store.vectors.count_pending(index))
            for index in reversed(store.indexes.all(site.id))
        ],
    }


@router.post("/sources")
def add(request: FromSiteManager) -> Response:
    kind, entered = request.text("kind"), request.text("location").strip()
    try:
        address = entered if "://" in entered else f"https://{entered}"
        if kind == "folder":
            # The roots are shared, and may hold another site's files.
            if not request.is_owner:
                raise TabsideError("Only an owner can add a folder")
            location = locate_within(entered, request.state.roots)
        elif entered[:1].isalnum() and address.lower().startswith(("http://", "https://")):
            location = locate(address)
        else:
            raise TabsideError("Give the website's address")
        if find_source(request.context.store, request.context.site, location):
            raise TabsideError("The site already has this source. Choose Edit to change it")
        _save(request, location, wordpress=kind == "wordpress", public_only=not request.is_owner)
    except TabsideError as error:
        return _page(request, error)
    return request.redirect("/sources", "Added. It is being read now.")


@router.get("/sources/{number}")
def source_page(number: int, request: FromSiteManager) -> Response:
    source = _source(request, number)
    patterns = {name: "\n".join(getattr(source.options, name)) for name in ("include", "exclude")}
    plain = {"selector": source.options.selector, "max_pages": source.options.max_pages}
    return request.page(
        "source", source=source, values=patterns | plain | {"base_url": source.base_url}
    )


@router.post("/sources/{number}")
def edit(number: int, request: FromSiteManager) -> Response:
    source = _source(request, number)
    try:
        _save(request, source.location)
    except TabsideError as error:
        return request.page("source", error, source=source, values=request.form)
    return request.redirect("/sources", "Saved. It is being read again.")


def _save(request: SiteAdminRequest, location: str, **options: Any) -> None:
    store, site = request.context.store, request.context.site
    max_pages = request.text("max_pages").strip() or str(SourceOptions().max_pages)
    # Check the length first, since `int` raises on thousands of digits.
    if not (max_pages.isdecimal() and len(max_pages) <= 9 and 0 < int(max_pages) <= 1_000_000):
        raise TabsideError("The page limit must be a number from 1 to 1,000,000")
    options |= {"selector": request.text("selector").strip() or None, "max_pages": int(max_pages)}
    for name in ("include", "exclude"):
        options[name] = tuple(filter(None, map(str.strip, request.text(name).splitlines())))
    base_url = None if ContentSource(location).is_crawl else request.text("base_url").strip()
    store.sites.save_source(site, plan_source(store, site, location, options, base_url))
    store.jobs.request(site, sync=True)


@router.post("/sources/{number}/remove")
def remove(number: int, request: FromSiteManager) -> Response:
    notices = remove_source(request.context, _source(request, number))
    return request.redirect("/sources", "Removed the source and its pages.", notices)


def _source(request: SiteAdminRequest, number: int) -> ContentSource:
    for source in request.context.store.sites.sources(request.context.site):
        if source.id == number and source.is_synced:
            return source
    raise HTTPException(404, "The site has no such source.")


@router.post("/uploads")
def upload(request: FromSiteManager) -> Response:
    notices = upload_files(request.context, files := request.files("files"))
    return request.redirect(
        "/sources", f"Uploaded {', '.join(name for name, _ in files)}.", notices
    )


@router.post("/sync")
def sync(request: FromSiteManager) -> Response:
    request.context.store.jobs.request(request.context.site, sync=True)
    return request.redirect("/sources")


@router.post("/schedule")
def schedule(request: FromSiteManager) -> Response:
    configure(request.context, {"sync_hours": request.text("sync_hours")})
    return request.redirect("/sources", "Saved the schedule.")


@router.post("/webhook")
def webhook(request: FromSiteManager) -> Response:
    """Issues a new token. It is shown once, since only its hash is stored."""
    return _page(request, token=request.context.store.secrets.issue(request.context.site.webhook))


@router.post("/embedding")
def embedding(request: FromSiteManager) -> Response:
    if (name := request.text("embedding")) not in _EMBEDDERS:
        raise TabsideError("Choose one of the listed models")
    request.context.store.jobs.request(request.context.site, sync=False, embedding=name)
    return request.redirect(
        "/sources", "The present index keeps answering until the new one is whole."
    )
