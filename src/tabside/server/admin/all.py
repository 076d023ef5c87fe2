"""Every router of the admin."""

from tabside.server.admin import (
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
