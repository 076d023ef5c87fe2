"""Refuses a stranger's page that has pointed its own name at this server (DNS rebinding).

Such a page counts as the server's own origin. It cannot use https, since it has no certificate
here, and it must name the port on which it reaches the server. It can forge X-Forwarded headers.
"""

from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from tabside.network import is_numeric
from tabside.routing.state import State
from tabside.store.store import Store

# Nobody can register these, nor a name without a dot.
_PRIVATE_NAMES = (".localhost", ".local", ".internal", ".home.arpa")
# They hold nothing of a site's, or need a token.
_OPEN_ROUTES = ("/healthz", "/metrics", "/tabside.js", "/static/")


def check_host(request: Request, state: State) -> None:
    url, origin = request.url, request.headers.get("origin")
    if origin:
        suspect = origin == f"http://{url.netloc}"
    else:
        # Browsers name their origin in every other kind of request.
        reads = request.method in ("GET", "HEAD") and not url.path.startswith(_OPEN_ROUTES)
        own_port = (request.scope.get("server") or ("", None))[1]
        suspect = reads and (
            (url.port or 80) == own_port or bool(url.port and url.scheme == "http")
        )
    if suspect and not _is_known(url.hostname or "", state.store):
        raise HTTPException(
            403, f"The host {url.hostname} is not allowed. Add it with: tabside settings origins=…"
        )


def _is_known(name: str, store: Store) -> bool:
    if "." not in name or name.endswith(_PRIVATE_NAMES) or is_numeric(name):
        return True
    origins = (origin for site in store.sites.all() for origin in store.sites.origins(site))
    return name in (urlsplit(origin).hostname for origin in origins)
