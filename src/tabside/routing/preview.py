"""Signed cookies that let an owner try models that are not activated yet."""

from fastapi import Request, Response
from itsdangerous import BadData, URLSafeTimedSerializer

from tabside.store.sites import Site
from tabside.store.store import Store

LINK_COOKIE, TEST_COOKIE = "tabside_preview", "tabside_test"
"""One comes from the link that `tabside serve` prints, and one from the admin's test of a model."""
SECRET_NAME = "preview"
_ALL_SITES = "*"
_LIFETIME_SECONDS = 7 * 86_400


def token(store: Store, site: Site | None = None) -> str:
    return URLSafeTimedSerializer(store.secrets.key(SECRET_NAME)).dumps(
        site.id if site else _ALL_SITES
    )


def grant(request: Request, response: Response, cookie: str, value: str, path: str = "/") -> None:
    secure = request.url.scheme == "https"
    response.set_cookie(cookie, value, _LIFETIME_SECONDS, path=path, secure=secure, httponly=True)


def has_access(request: Request, store: Store, site: Site, cookie: str) -> bool:
    if not (value := request.cookies.get(cookie)) or not (key := store.secrets.get(SECRET_NAME)):
        return False
    try:
        return URLSafeTimedSerializer(key).loads(value, max_age=_LIFETIME_SECONDS) in (
            _ALL_SITES,
            site.id,
        )
    except BadData:
        return False
