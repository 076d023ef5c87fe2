"""Tells a site that is closed for now from one whose pages have gone."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser

from tabside.content.extract.charset import decode
from tabside.content.extract.dom import attribute
from tabside.content.sources import urls
from tabside.content.sources.fetch import FetchedPage, Fetcher, FetchError
from tabside.errors import TabsideError

_SAMPLE = 4
# Less text than this is the same on different pages by chance.
_NOTICE = 12


def refuse_if_closed(
    fetcher: Fetcher, start: str, first: FetchedPage, known: Sequence[str]
) -> None:
    """`first` is the reply for `start`. A closed site gives the same one for every address."""
    moved = urls.identity(first.url) != urls.identity(start)
    twins = {urls.identity(start), urls.identity(first.url)}
    others = [url for url in known if urls.identity(url) not in twins]
    asks_password = bool(re.search(rb"""type=["']?password""", first.body))
    if not (others or (known and moved and asks_password)):
        return
    seen: list[_Seen] = []
    for url in others[:: len(others) // _SAMPLE + 1]:
        try:
            seen.append(_Seen(fetcher.follow(url, fetcher.allows)))
        except FetchError:
            return
        if seen[-1].gist != seen[0].gist:
            return
    if seen and not _are_one_notice(_Seen(first), seen, others):
        return
    what = "gives the same page, such as a maintenance notice"
    if moved:
        what = f"leads to {first.url.partition('?')[0]}"
    raise TabsideError(
        f"Every address of {start} {what}, so its pages were kept. "
        "If they have gone for good, remove the source and add it again."
    )


class _Seen:
    """A reply, parsed once."""

    def __init__(self, reply: FetchedPage) -> None:
        self.url, self.status = reply.url, reply.status
        self.tree = LexborHTMLParser(decode(reply.body) if reply.status == 200 else "")
        self.tree.strip_tags(["script", "style"])
        self.text = self.tree.root.text(separator=" ") if self.tree.root else ""
        words = self.text.split()
        # Times, request ids and addresses differ on every copy of a notice.
        steady = " ".join(word for word in words if not re.search(r"[\d/]", word))
        self.gist = reply.status, steady if len(steady) >= _NOTICE else " ".join(words)


def _are_one_notice(first: _Seen, seen: list[_Seen], others: list[str]) -> bool:
    texts = {each.text for each in seen}
    if first.gist != seen[0].gist:
        # A cache may still hold the start page. A redirect, though, can be a page's real end.
        in_place = all(each.status == 200 and each.url in others for each in seen)
        return in_place and len(seen) > 1 and len(texts) == 1
    # Real pages can differ only in their figures too, but then they link to each other.
    hrefs = (attribute(link, "href") for link in first.tree.css("a[href]"))
    links = {urls.normalise(href, first.url) for href in hrefs}
    return texts == {first.text} or links.isdisjoint(others)
