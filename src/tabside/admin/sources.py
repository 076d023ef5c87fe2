"""Finds a site's stored sources, and validates a new or edited one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabside.content.extract.html import check_selector
from tabside.content.sources.read import locate
from tabside.errors import TabsideError
from tabside.settings import origin_of
from tabside.store.sites import Site
from tabside.store.sources import ContentSource
from tabside.store.store import Store


def find_source(store: Store, site: Site, location: str) -> ContentSource | None:
    """A website is the same source with or without https, www and a last slash."""

    def plain(address: str) -> str:
        return re.sub(r"^https?://(?:www\.)?", "", address).rstrip("/")

    sources = sorted(store.sites.sources(site), key=lambda each: each.location != location)
    return next((each for each in sources if plain(each.location) == plain(location)), None)


def plan_source(
    store: Store, site: Site, location: str, changes: dict[str, Any], base_url: str | None
) -> ContentSource:
    """The stored source for this location, or a new one, with the changes applied but not saved."""
    source = find_source(store, site, location) or ContentSource(location)
    if changes.get("wordpress") and not source.is_crawl:
        raise TabsideError("A WordPress site is read from its address, not from a folder")
    if changes.get("render") and changes.get("wordpress", source.options.wordpress):
        raise TabsideError("A WordPress site is read through its API, which needs no rendering")
    if changes.get("selector"):
        check_selector(changes["selector"])
        # A source that was stored with both must still sync, so only a new selector is refused.
        is_new = changes["selector"] != source.options.selector
        if is_new and changes.get("wordpress", source.options.wordpress):
            raise TabsideError(
                "A selector does not apply to a WordPress site, whose API gives only the content. "
                "Leave it out, or crawl the site instead"
            )
    if base_url:
        if source.is_crawl:
            raise TabsideError("--base-url is for folders; a crawled page has its own address")
        try:
            origin_of(base_url)
        except ValueError:
            raise TabsideError(
                f"--base-url takes an address such as https://example.com/docs/, not {base_url!r}"
            ) from None
    if base_url is not None:
        source = replace(source, base_url=base_url and base_url.rstrip("/") + "/")
    return replace(source, options=replace(source.options, **changes))


def locate_within(folder: str, roots: Sequence[Path]) -> str:
    """Resolves a folder inside one of the roots, without revealing whether others exist."""
    if not roots:
        raise TabsideError("This server reads no folders. Start it with --root FOLDER to allow one")
    path = (roots[0] / folder.replace("\0", "").strip()).resolve()
    if not any(path.is_relative_to(root.resolve()) for root in roots):
        raise TabsideError(f"The folder must be within {' or '.join(map(str, roots))}")
    return locate(str(path))
