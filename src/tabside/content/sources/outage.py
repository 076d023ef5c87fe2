"""Detects a maintenance notice or a login wall, so that a sync does not delete every page."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from tabside.content.extract.charset import decode
from tabside.content.extract.dom import attribute
from tabside.content.extract.page import UnreadableError
from tabside.content.sources import urls
from tabside.content.sources.fetch import FetchedPage, Fetcher, FetchError
from tabside.content.sources.scripts import Draw
from tabside.errors import TabsideError

_SAMPLE_SIZE = 4
# Text shorter than this can match on different pages by chance.
_MIN_NOTICE_LENGTH = 12


def raise_if_site_down(
    fetcher: Fetcher, start: str, first: FetchedPage, known: Sequence[str], draw: Draw
) -> None:
    """Raises if a sample of known pages all give the same reply. `first` is that for `start`."""
    moved = urls.identity(first.url) != urls.identity(start)
    start_pages = {urls.identity(start), urls.identity(first.url)}
    others = [url for url in known if urls.identity(url) not in start_pages]
    asks_password = bool(re.search(rb"""type=["']?password""", first.body))
    if not (others or (known and moved and asks_password)):
        return
    samples: list[_ParsedPage] = []
    try:
        for url in others[:: len(others) // _SAMPLE_SIZE + 1]:
            samples.append(_ParsedPage(draw(fetcher.follow(url, fetcher.allows))))
            if samples[-1].fingerprint != samples[0].fingerprint:
                return
        if samples and not _are_one_notice(_ParsedPage(draw(first)), samples, others):
            return
    except (FetchError, UnreadableError):
        return
    what = "gives the same page, such as a maintenance notice"
    if moved:
        what = f"leads to {first.url.partition('?')[0]}"
    raise TabsideError(
        f"Every address of {start} {what}, so its pages were kept. "
        "If they have gone for good, remove the source and add it again."
    )


class _ParsedPage:
    """A reply, parsed once."""

    def __init__(self, reply: FetchedPage) -> None:
        self.url, self.status = reply.url, reply.status
        self.tree = LexborHTMLParser(decode(reply.body) if reply.status == 200 else "")
        self.tree.strip_tags(["script", "style"])
        self.text = self.tree.root.text(separator=" ") if self.tree.root else ""
        words = self.text.split()
        # Times, request ids and addresses differ on every copy of a notice.
        stable_text = " ".join(word for word in words if not re.search(r"[\d/]", word))
        self.fingerprint = (
            reply.status,
            stable_text if len(stable_text) >= _MIN_NOTICE_LENGTH else " ".join(words),
        )


def _are_one_notice(first: _ParsedPage, samples: list[_ParsedPage], others: list[str]) -> bool:
    texts = {each.text for each in samples}
    if first.fingerprint != samples[0].fingerprint:
        # The start page may be a stale cached copy, so compare the samples alone. Ignore redirects,
        # since pages may really have moved.
        in_place = all(each.status == 200 and each.url in others for each in samples)
        return in_place and len(samples) > 1 and len(texts) == 1
    # Real pages can differ only in their figures too, but then they link to each other.
    hrefs = (attribute(link, "href") for link in first.tree.css("a[href]"))
    links = {urls.normalise(href, first.url) for href in hrefs}
    return texts == {first.text} or links.isdisjoint(others)
