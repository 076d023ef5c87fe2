"""Where a site's content comes from, and how its indexing is going."""

from typing import Any

from fastapi import HTTPException, Response

from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.owner import changes
from tabside.owner.sources import find_source, locate_within, plan_source
from tabside.server.admin.routes import site_router
from tabside.server.admin.visit import Manager, SiteVisit
from tabside.sources.read import locate
from tabside.sources.source import SourceOptions
from tabside.store.sites import Source

router = site_router()

_EMBEDDERS = {p.name: p for p in catalogue.profiles() if isinstance(p, catalogue.EmbedderProfile)}


@router.get("/sources")
def page(visit: Manager) -> Response:
    return _page(visit)


def _page(visit: SiteVisit, error: TabsideError | None = None, token: str = "") -> Response:
    has_token = bool(visit.desk.store.secrets.get(visit.desk.site.webhook))
    context = {"embedders": _EMBEDDERS, "token": token, "has_token": has_token}
    return visit.page("sources", error, **context, **_status(visit))


@router.get("/sources/status")
def status(visit: Manager) -> Response:
    visit.notice = None
    return visit.page("_indexing", **_status(visit))


def _status(visit: SiteVisit) -> dict[str, Any]:
    store, site = visit.desk.store, visit.desk.site
    return {
        "problem": visit.desk.assistant.problem(site),
        "job": store.jobs.get(site),
        "sources": [source for source in store.sites.sources(site) if source.kind != "cards"],
        "counts": store.pages.by_source(site),
        "indexes": [
            (index, store.passages.count(index), store.vectors.count_pending(index))
            for index in reversed(store.indexes.all(site.id))
        ],
    }


@router.post("/sources")
def add(visit: Manager) -> Response:
    kind, typed = visit.text("kind"), visit.text("location").strip()
    try:
        address = typed if "://" in typed else f"https://{typed}"
        if kind == "folder":
            # The roots are shared, and may hold another site's files.
            if not visit.is_owner:
                raise TabsideError("Only an owner can add a folder")
            location = locate_within(typed, visit.state.roots)
        elif typed[:1].isalnum() and address.lower().startswith(("http://", "https://")):
            location = locate(address)
        else:
            raise TabsideError("Give the website's address")
        if find_source(visit.desk.store, visit.desk.site, location):
            raise TabsideError("The site already has this source. Choose Edit to change it")
        _save(visit, location, wordpress=kind == "wordpress", public_only=not visit.is_owner)
    except TabsideError as error:
        return _page(visit, error)
    return visit.done("/sources", "Added. It is being read now.")


@router.get("/sources/{number}")
def source_page(number: int, visit: Manager) -> Response:
    source = _source(visit, number)
    patterns = {name: "\n".join(getattr(source.options, name)) for name in ("include", "exclude")}
    plain = {"selector": source.options.selector, "max_pages": source.options.max_pages}
    return visit.page(
        "source", source=source, values=patterns | plain | {"base_url": source.base_url}
    )


@router.post("/sources/{number}")
def edit(number: int, visit: Manager) -> Response:
    source = _source(visit, number)
    try:
        _save(visit, source.location)
    except TabsideError as error:
        return visit.page("source", error, source=source, values=visit.form)
    return visit.done("/sources", "Saved. It is being read again.")


def _save(visit: SiteVisit, location: str, **options: Any) -> None:
    store, site = visit.desk.store, visit.desk.site
    most = visit.text("max_pages").strip() or str(SourceOptions().max_pages)
    if not (most.isdecimal() and 0 < int(most[:9]) <= 1_000_000):
        raise TabsideError("The page limit must be a number from 1 to 1,000,000")
    options |= {"selector": visit.text("selector").strip() or None, "max_pages": int(most)}
    for name in ("include", "exclude"):
        options[name] = tuple(filter(None, map(str.strip, visit.text(name).splitlines())))
    base_url = None if Source(location).is_crawl else visit.text("base_url").strip()
    store.sites.save_source(site, plan_source(store, site, location, options, base_url))
    store.jobs.request(site, sync=True)


@router.post("/sources/{number}/remove")
def remove(number: int, visit: Manager) -> Response:
    notices = changes.remove_source(visit.desk, _source(visit, number))
    return visit.done("/sources", "Removed the source and its pages.", notices)


def _source(visit: SiteVisit, number: int) -> Source:
    for source in visit.desk.store.sites.sources(visit.desk.site):
        if source.id == number and source.is_synced:
            return source
    raise HTTPException(404, "The site has no such source.")


@router.post("/uploads")
def upload(visit: Manager) -> Response:
    notices = changes.upload(visit.desk, files := visit.files("files"))
    return visit.done("/sources", f"Uploaded {', '.join(name for name, _ in files)}.", notices)


@router.post("/sync")
def sync(visit: Manager) -> Response:
    visit.desk.store.jobs.request(visit.desk.site, sync=True)
    return visit.done("/sources")


@router.post("/schedule")
def schedule(visit: Manager) -> Response:
    changes.configure(visit.desk, {"sync_hours": visit.text("sync_hours")})
    return visit.done("/sources", "Saved the schedule.")


@router.post("/webhook")
def webhook(visit: Manager) -> Response:
    """The token is in this reply alone."""
    return _page(visit, token=visit.desk.store.secrets.issue(visit.desk.site.webhook))


@router.post("/embedding")
def embedding(visit: Manager) -> Response:
    if (name := visit.text("embedding")) not in _EMBEDDERS:
        raise TabsideError("Choose one of the listed models")
    visit.desk.store.jobs.request(visit.desk.site, sync=False, embedding=name)
    return visit.done("/sources", "The present index keeps answering until the new one is whole.")
