"""Who may call a site's API, and how often."""

import ipaddress
import math
import time
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from limits import parse

from tabside.server.state import Shared
from tabside.store.sites import Site
from tabside.store.store import Store

_RATE = parse("60/minute")
LOOPBACK_ORIGINS = [
    f"{scheme}://{host}:*" for scheme in ("http", "https") for host in ("localhost", "127.0.0.1")
]


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def site_origins(store: Store, site: Site) -> list[str]:
    """The origins that the owner listed, and those where the site's pages are published."""
    origins = list(site.settings.origins)
    for source in store.sites.sources(site):
        if address := source.location if source.is_crawl else source.base_url:
            url = urlsplit(address)
            origins.append(f"{url.scheme}://{url.netloc.rpartition('@')[2]}")
    return list(dict.fromkeys(origins))


def allows(store: Store, site: Site, origin: str, own_host: str) -> bool:
    try:
        url = urlsplit(origin)
    except ValueError:
        return False
    return (
        is_loopback(url.hostname) or url.netloc == own_host or origin in site_origins(store, site)
    )


def _admitted_site(site: str, request: Request, state: Shared) -> Site:
    found = state.store.sites.get(site)
    if origin := request.headers.get("origin"):
        if not allows(state.store, found, origin, request.url.netloc):
            raise HTTPException(
                403, f"The origin {origin} is not allowed. Add it with: tabside settings origins=…"
            )
        request.state.allowed_origin = origin
    client = request.client.host if request.client else ""
    if not is_loopback(client) and not state.limiter.hit(_RATE, client):
        wait = state.limiter.get_window_stats(_RATE, client).reset_time - time.time()
        retry = {"Retry-After": str(max(1, math.ceil(wait)))}
        raise HTTPException(429, f"More than {_RATE.amount} requests a minute", retry)
    return found


AdmittedSite = Annotated[Site, Depends(_admitted_site)]
