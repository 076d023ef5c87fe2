"""The admin's pages, under /admin. Each module has the routes of one topic."""

from tabside.admin.routes import (
    accounts,
    cards,
    cloud,
    forms,
    gaps,
    live,
    pages,
    settings,
    sign_in,
    sites,
    sources,
)

ROUTERS = [
    module.router
    for module in (
        sign_in,
        accounts,
        cloud,
        sites,
        sources,
        pages,
        cards,
        forms,
        gaps,
        settings,
        live,
    )
]
