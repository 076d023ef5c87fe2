"""Serves the browser bundle: the widget's loader, its panel, and the files under /static."""

import gzip
import json
import mimetypes
from functools import lru_cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from tabside.bundle import STATIC
from tabside.routing.access import LOOPBACK_ORIGINS
from tabside.routing.headers import BASE_CSP, IMMUTABLE
from tabside.routing.state import StateDep

router = APIRouter(include_in_schema=False)

# Windows' registry may give scripts a type that browsers refuse to run.
mimetypes.add_type("text/javascript", ".js")
_FILES = StaticFiles(directory=STATIC, check_dir=False)
_APPEARANCE = {"color", "theme", "position"}
_EMBEDDABLE = {"Vary": "Accept-Encoding", "Cross-Origin-Resource-Policy": "cross-origin"}
# Any page may import the Actions module, and a cross-origin isolated one may start the workers.
_IMPORTABLE = _EMBEDDABLE | {
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Embedder-Policy": "require-corp",
}


@router.get("/tabside.js")
def loader(request: Request, state: StateDep, site: str = "default") -> Response:
    """The script includes the site's appearance, so that it draws the button without a request."""
    appearance = {
        each.name: each.settings.model_dump(include=_APPEARANCE, exclude_defaults=True)
        for each in state.store.sites.all()
        if each.name == site
    }
    script = (STATIC / "tabside.js").read_bytes()
    body = b"{const LOOKS=%b;%b}" % (json.dumps(appearance).encode(), script)
    headers = _EMBEDDABLE | {"Cache-Control": "public, max-age=600"}
    if _accepts_gzip(request):
        body, headers["Content-Encoding"] = gzip.compress(body), "gzip"
    return Response(body, headers=headers, media_type="text/javascript")


@router.get("/panel")
def panel(state: StateDep, site: str = "default") -> Response:
    origins = state.store.sites.origins(state.store.sites.get(site))
    ancestors = " ".join(["'self'", *LOOPBACK_ORIGINS, *origins])
    headers = _EMBEDDABLE | {
        "Content-Security-Policy": f"{BASE_CSP}; frame-ancestors {ancestors}",
        "Cache-Control": "no-cache",
    }
    return FileResponse(STATIC / "panel.html", headers=headers)


@router.get("/static/{name:path}")
async def static(name: str, request: Request) -> Response:
    response = await _FILES.get_response(name, request.scope)
    if response.media_type == "text/html":
        # A page has a route of its own, which says who may frame it.
        raise HTTPException(404, "Not Found")
    if isinstance(response, FileResponse) and _accepts_gzip(request):
        etag = response.headers["ETag"]
        body = await run_in_threadpool(_gzip_file, Path(response.path), etag)
        headers = {"Content-Encoding": "gzip", "ETag": f"W/{etag}"}
        response = Response(body, headers=headers, media_type=response.media_type)
    # Files under assets/ have their content's hash in their name.
    caching = IMMUTABLE if name.startswith("assets/") else {"Cache-Control": "no-cache"}
    response.headers.update(_IMPORTABLE | caching)
    if name.endswith("worker.js"):
        # A worker follows its own script's policy, and not that of the page which starts it.
        response.headers["Content-Security-Policy"] = BASE_CSP
    return response


def _accepts_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


# GZipMiddleware would compress tens of megabytes of wasm again for every visitor.
@lru_cache(maxsize=64)
def _gzip_file(file: Path, _etag: str) -> bytes:
    return gzip.compress(file.read_bytes(), compresslevel=6)
