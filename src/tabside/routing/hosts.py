"""Blocks DNS rebinding, in which an attacker's page points its own host name at this server.

Such a page counts as the server's own origin. It cannot use https, since it has no certificate
here, and it must name the port on which it reaches the server. It can forge X-Forwarded headers.
"""

from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from tabside.network import is_ip_address
from tabside.routing.state import StateDep
from tabside.store.store import Store

# An attacker cannot register these names, nor a name without a dot.
_PRIVATE_NAMES = (".localhost", ".local", ".internal", ".home.arpa")
# These routes expose no site content, or need a token.
_OPEN_ROUTES = ("/healthz", "/metrics", "/tabside.js", "/static/")


def check_host(request: Request, state: StateDep) -> None:
    url, origin = request.url, request.headers.get("origin")
    if origin:
        suspect = origin == f"http://{url.netloc}"
    else:
        # Browsers omit the Origin header only on GET and HEAD.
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
    if "." not in name or name.endswith(_PRIVATE_NAMES) or is_ip_address(name):
        return True
    origins = (origin for site in store.sites.all() for origin in store.sites.origins(site))
    return name in (urlsplit(origin).hostname for origin in origins)
