"""Tells the versions of a versioned site apart, by the folders in its pages' paths."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

_NUMBER = r"(?:v|version-)?((?:\d{1,3}|\d{4}(?=\.))(?:\.(?:\d+|x))*(?:-(?:alpha|beta|rc)[\d.]*)?)"
_RELEASED, _OTHER = ("latest", "current", "stable"), ("next", "dev", "main", "master", "nightly")
_FOLDER = re.compile(rf"(?<![^/])(?:{_NUMBER}|({'|'.join(_RELEASED + _OTHER)}))/")
# A bare number counts only after a short word such as "in", so "TLS 1.3" and "$1.50" do not.
_MENTION = re.compile(
    r"(?:\b(?i:v|versi\w+ |release )(\d+)"
    r"|(?:^|\b(?:[A-Z]?[a-z]{1,2}|for|with|using) )(\d+)(?=\.[\dx]))"
    r"((?:\.\d+)*)"
)


class VersionedAddress(NamedTuple):
    site: str
    """The part before the version."""
    version: str
    rest: str


class PageSummary(NamedTuple):
    title: str
    passages: set[str]
    published: str = ""
    """The path at which visitors read it."""


def parse(path: str) -> VersionedAddress:
    if found := _FOLDER.search(path):
        return VersionedAddress(path[: found.start()], found[1] or found[2], path[found.end() :])
    return VersionedAddress("", "", path)


class Versions:
    """The versions of a site.

    A numbered folder is a version only if it repeats a page of another, which rules out release
    notes and lessons.
    """

    def __init__(self, pages: Mapping[str, PageSummary]) -> None:
        folders: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(
            lambda: defaultdict(set)
        )
        by_page: defaultdict[tuple[str, str], list[tuple[str, PageSummary]]] = defaultdict(list)
        unversioned: set[str] = set()
        for path, page in pages.items():
            if (address := parse(path)).version:
                folders[address.site][address.version].add(path)
                by_page[address.site, address.rest].append((address.version, page))
            else:
                unversioned.add(path)
        versions: defaultdict[str, set[str]] = defaultdict(set)
        for (site, rest), copies in by_page.items():
            if site + rest in unversioned:
                copies.append(("", pages[site + rest]))
            for version, page in copies:
                if any(
                    other != version and _is_same_page(version, page, its) for other, its in copies
                ):
                    versions[site].add(version)
        self._sites: list[tuple[str, dict[str, set[str]]]] = []
        self.folders: dict[str, tuple[int, str]] = {}
        """Each version's published path, with the number of its site and its name."""
        for site, names in versions.items():
            paths = {name: folders[site][name] for name in names}
            for name, own in paths.items():
                for published in {pages[path].published for path in own}:
                    if (parsed := parse(published)).version == name:
                        self.folders[published.removesuffix(parsed.rest)] = len(self._sites), name
            if "" in names:
                repeated = {site + rest for start, rest in by_page if start == site}
                paths[""] = unversioned & repeated
            self._sites.append((max(names, key=_rank), paths))

    def choose(self, question: str, page: str = "") -> tuple[set[str], dict[str, str]]:
        """The paths to exclude, and the version of each path whose version the question names.

        Unless the question names one, the version is that of `page`, which the visitor is reading.
        """
        reading = dict(each for path, each in self.folders.items() if f"{page}/".startswith(path))
        named = [(first or second) + rest for first, second, rest in _MENTION.findall(question)]
        excluded, asked = set[str](), dict[str, str]()
        for number, (current, paths) in enumerate(self._sites):
            matching = [
                name for name in paths if any(_matches_mention(name, each) for each in named)
            ]
            chosen = max(matching, key=_rank, default=reading.get(number, current))
            excluded.update(*(paths[name] for name in paths if name != chosen))
            if matching:
                asked |= dict.fromkeys(paths[chosen], chosen)
        return excluded, asked


def _is_same_page(version: str, page: PageSummary, other: PageSummary) -> bool:
    """A bare number is more often a lesson's or a product's, so it needs the same text too."""
    same_text = not version.isdecimal() or bool(page.passages & other.passages)
    return page.title == other.title and same_text


def _matches_mention(version: str, mention: str) -> bool:
    """A question about 2.1.3 means the folder 2.1 or 2.x, and one about version 2 means 2.1."""
    own, mentioned = version.removesuffix(".x") + ".", mention + "."
    return version[:1].isdecimal() and (own.startswith(mentioned) or mentioned.startswith(own))


def _rank(version: str) -> tuple[int, ...]:
    if not version or version in _RELEASED:
        return (2, _RELEASED.index(version) if version else len(_RELEASED))
    return (
        (0,) if version in _OTHER or "-" in version else (1, *map(int, re.findall(r"\d+", version)))
    )
