"""Serves the browser bundle."""

import gzip
import json
import mimetypes
from functools import lru_cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from tabside.bundle import STATIC
from tabside.server.access import LOOPBACK_ORIGINS
from tabside.server.model_files import IMMUTABLE
from tabside.server.state import Shared

router = APIRouter(include_in_schema=False)

POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; "
    "style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'"
)
# For a page that is never framed. Being isolated, it may run a model on several threads.
ISOLATED = {
    "Content-Security-Policy": f"{POLICY}; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
_LOOK = {"color", "theme", "position"}


@router.get("/tabside.js")
def loader(request: Request, state: Shared, site: str = "default") -> Response:
    """It carries the site's appearance, since it fetches nothing before it draws the button."""
    looks = {
        each.name: each.settings.model_dump(include=_LOOK, exclude_defaults=True)
        for each in state.store.sites.all()
        if each.name == site
    }
    headers = {"Cache-Control": "public, max-age=600"}
    return _send("tabside.js", request, headers, json.dumps(looks).encode())


@router.get("/panel")
def panel(request: Request, state: Shared, site: str = "default") -> Response:
    origins = state.store.sites.origins(state.store.sites.get(site))
    ancestors = " ".join(["'self'", *LOOPBACK_ORIGINS, *origins])
    headers = {
        "Content-Security-Policy": f"{POLICY}; frame-ancestors {ancestors}",
        "Cache-Control": "no-cache",
    }
    return _send("panel.html", request, headers)


@router.get("/static/{name:path}")
def static(name: str, request: Request) -> Response:
    # Files under assets/ are named by their content.
    caching = IMMUTABLE if name.startswith("assets/") else {"Cache-Control": "no-cache"}
    # Any page may import the Actions module, and an isolated one may start these workers.
    sharing = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Embedder-Policy": "require-corp"}
    if name.endswith(".html"):
        # Pages are served only with the list of who may frame them.
        raise HTTPException(404, "Not Found")
    return _send(name, request, caching | sharing | {"Content-Security-Policy": POLICY})


def _send(name: str, request: Request, headers: dict[str, str], looks: bytes = b"") -> Response:
    file = STATIC / name
    if file not in STATIC.rglob("*.*"):
        raise HTTPException(404, "Not Found")
    headers = headers | {"Vary": "Accept-Encoding", "Cross-Origin-Resource-Policy": "cross-origin"}
    kind = mimetypes.MimeTypes().guess_type(name)[0] or "application/octet-stream"
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(_content(file, looks), headers=headers, media_type=kind)
    headers["Content-Encoding"] = "gzip"
    return Response(
        _compressed(file, file.stat().st_mtime, looks), headers=headers, media_type=kind
    )


@lru_cache(maxsize=64)
def _compressed(file: Path, _modified: float, looks: bytes) -> bytes:
    return gzip.compress(_content(file, looks), compresslevel=6)


def _content(file: Path, looks: bytes) -> bytes:
    return b"{const LOOKS=%b;%b}" % (looks, file.read_bytes()) if looks else file.read_bytes()
