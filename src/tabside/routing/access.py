"""Who may call a site's API, and how often."""

import ipaddress
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from tabside.network import is_ip_address, is_loopback, is_loopback_origin
from tabside.routing.state import AppState, StateDep
from tabside.store.database import StoreError
from tabside.store.limits import Rate
from tabside.store.sites import Site
from tabside.store.store import Store

MINUTE, HOUR, DAY = 60, 3600, 86_400
_API_RATE = Rate(120, MINUTE)
LOOPBACK_ORIGINS = [
    f"{scheme}://{host}:*" for scheme in ("http", "https") for host in ("localhost", "127.0.0.1")
]


def is_allowed_origin(store: Store, site: Site | None, origin: str, own_host: str) -> bool:
    if is_loopback_origin(origin) or origin in (f"http://{own_host}", f"https://{own_host}"):
        return True
    return site is not None and origin in store.sites.origins(site)


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def rate_limit_key(request: Request) -> str:
    """The client's IP address, or its /64 for IPv6, since one customer has the whole block."""
    client = client_address(request)
    if ":" not in client or not is_ip_address(client):
        return client
    address = ipaddress.IPv6Address(client)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def count_hit(request: Request, state: AppState, rate: Rate, what: str) -> int:
    """Counts a request against a rate limit. Returns 0, or the seconds to wait if it is over."""
    if is_loopback(client_address(request)):
        return 0
    try:
        return state.store.limits.hit(rate, what, rate_limit_key(request))
    except StoreError:
        # A full disk must not stop the answers.
        return 0


def limit_rate(request: Request, state: AppState, rate: Rate, what: str) -> None:
    if wait := count_hit(request, state, rate, what):
        period = {MINUTE: "a minute", HOUR: "an hour", DAY: "a day"}[rate.seconds]
        raise HTTPException(
            429, f"More than {rate.amount} {what} {period}", {"Retry-After": str(wait)}
        )


def check_origin(request: Request, state: AppState, site: Site | None) -> None:
    origin = request.headers.get("origin")
    if origin and not is_allowed_origin(state.store, site, origin, request.url.netloc):
        raise HTTPException(
            403, f"The origin {origin} is not allowed. Add it with: tabside settings origins=…"
        )


def check_access(request: Request, state: AppState, site: Site | None) -> None:
    check_origin(request, state, site)
    limit_rate(request, state, _API_RATE, "requests")


def _allowed_site(site: str, request: Request, state: StateDep) -> Site:
    stored_site = state.store.sites.get(site)
    check_access(request, state, stored_site)
    return stored_site


AllowedSite = Annotated[Site, Depends(_allowed_site)]
