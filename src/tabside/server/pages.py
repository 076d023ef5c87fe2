"""Serves the front page for trying the widget, and the indexed files that quotes link to."""

import mimetypes
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from tabside.content.extract import formats, markdown
from tabside.content.extract.charset import decode
from tabside.content.extract.page import UnreadableError
from tabside.content.sources.project import MARKDOWN, Project
from tabside.routing import preview
from tabside.routing.access import check_origin
from tabside.routing.state import StateDep
from tabside.routing.templates import templates_in
from tabside.server import folder_files
from tabside.store.sites import Site
from tabside.store.sources import ContentSource
from tabside.store.store import Store

router = APIRouter(include_in_schema=False)
templates = templates_in(Path(__file__).parent / "templates")


@router.get("/")
def front_page(request: Request, state: StateDep, site: str | None = None) -> Response:
    store = state.store
    stored_site = store.sites.get(site or state.site)
    homes = [home for source in store.sites.sources(stored_site) if (home := _home(store, source))]
    languages = store.pages.languages(stored_site)
    context = {
        "site": stored_site,
        "pages": languages.total(),
        "languages": [lang for lang, _ in languages.most_common()],
        "home": next(map(state.public, homes), None),
        "others": [other.name for other in store.sites.all() if other != stored_site],
    }
    return templates.TemplateResponse(request, "front.html", context)


@router.get("/try/{token}")
def try_link(token: str, request: Request, page: Literal["", "studio"] = "") -> Response:
    response = RedirectResponse(f"/{page}", 303)
    preview.grant(request, response, preview.LINK_COOKIE, token)
    return response


def _home(store: Store, source: ContentSource) -> str | None:
    if source.is_crawl:
        return source.location
    has_index = store.pages.is_published(source, "index.html")
    return source.base_url or (f"/pages/{source.id}/index.html" if has_index else None)


@router.get("/pages/{source_id}/{path:path}")
def folder_page(source_id: int, path: str, request: Request, state: StateDep) -> Response:
    store = state.store
    sources = {s.id: (site, s) for site in store.sites.all() for s in store.sites.sources(site)}
    site, source = sources.get(source_id, (None, None))
    if not site or not source or source.address:
        raise HTTPException(404, "Not Found")
    check_origin(request, state, site)
    if not source.is_synced:
        return _stored_page(request, store, site, source, path)
    if not path or path.endswith("/"):
        path += "index.html"
    file = Path(source.location, path)
    if not (store.pages.is_published(source, path) or folder_files.is_asset(source, path)):
        raise HTTPException(404, "Not Found")
    if not file.is_file() or not file.resolve().is_relative_to(source.location):
        raise HTTPException(404, "Not Found")
    headers = folder_files.csp_headers(request, state.root)
    if file.suffix.lower() == ".docx":
        # The file itself may hold comments, tracked changes and hidden text.
        return _stored_page(request, store, site, source, path)
    if file.suffix.lower() in MARKDOWN:
        try:
            file_context = Project.around(Path(source.location)).file_context(file)
            context = {"name": file.name, "body": markdown.render(file.read_bytes(), file_context)}
        except UnreadableError as error:
            raise HTTPException(422, f"{file.name} cannot be shown: {error}") from None
        return templates.TemplateResponse(request, "markdown.html", context, headers=headers)
    if file.suffix.lower() in (".html", ".htm"):
        if formats.has_front_matter(decode(content := file.read_bytes())):
            # A generator's source holds comments that its built page would not.
            return _stored_page(request, store, site, source, path)
        # No charset is stated, so that the page's own declaration counts.
        return HTMLResponse(content, headers=headers | {"Content-Type": "text/html"})
    kind = mimetypes.guess_type(file.name)[0] or "text/plain"
    # PDFs get no CSP, since it stops the browser's viewer. A PDF cannot run scripts on this origin.
    return FileResponse(file, media_type=kind, headers={} if kind == "application/pdf" else headers)


def _stored_page(
    request: Request, store: Store, site: Site, source: ContentSource, path: str
) -> Response:
    """Renders the extracted text, not the file, so that an uploaded file's scripts never run."""
    if path.lower().endswith(".pdf") and (content := store.uploads.content(source, path)):
        return Response(content, media_type="application/pdf")
    if not (document := store.pages.published(site, source, path)):
        raise HTTPException(404, "Not Found")
    sections = document.sections[:1] if source.kind == "cards" else document.sections
    context = {"document": document, "sections": sections}
    return templates.TemplateResponse(request, "document.html", context)
