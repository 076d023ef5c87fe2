"""The pages that a crawl has yet to visit."""

import re
from collections import Counter, deque

from tabside.content.sources import urls

_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\D\d\d?(?!\d)|[01]\d)|[?&]\w*(?:year|month|week|date)")
_REPEATING = re.compile(r"((?:/[^/]+){1,3}?)\1\1(?:/|$)")
# How many pages may be reached only from pages whose URLs differ from theirs by a number.
_MAX_DATED_SERIES = 24
_MAX_OTHER_SERIES = 500


class Frontier:
    """A queue that takes each page once, and cuts off endless series such as a calendar's pages."""

    def __init__(self) -> None:
        self.waiting: deque[str] = deque()
        self._taken: set[str] = set()
        self._series: Counter[str] = Counter()
        self._endless: dict[str, str] = {}

    def claim(self, url: str) -> bool:
        """Note that a page is being dealt with. False if it already was."""
        page = urls.identity(url)
        self._endless.pop(page, None)
        new = page not in self._taken
        self._taken.add(page)
        return new

    def add(self, url: str, linked_from: str = "") -> None:
        page = urls.identity(url)
        if page in self._taken:
            return
        if linked_from and self._is_endless(url, linked_from):
            self._endless[page] = url
        elif self.claim(url):
            self.waiting.append(url)

    def refused(self) -> list[str]:
        return list(self._endless.values())

    def _is_endless(self, url: str, linked_from: str) -> bool:
        if len(url) > 2_000 or _REPEATING.search(url):
            return True
        shape = _shape(url)
        if shape != _shape(linked_from):
            return False
        self._series[shape] += 1
        return self._series[shape] > (
            _MAX_DATED_SERIES if _DATED.search(url) else _MAX_OTHER_SERIES
        )


def _shape(url: str) -> str:
    return re.sub(r"\d+", "0", url)
