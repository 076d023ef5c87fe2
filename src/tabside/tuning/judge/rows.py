"""Reads the rows, in the format that docs/reference/file-formats.md describes."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from tabside.errors import TabsideError
from tabside.tuning.judge.cases import SmallTalk

ROWS = Path(__file__).parent / "rows"
_ROW = re.compile(r"\?(?P<sign>\+|-|>-?) (?:\[(?P<lang>[a-z]{2})\] )?(?P<rest>.+)")


@dataclass(frozen=True, slots=True)
class Row:
    message: str
    lang: str
    page: str
    phrase: str
    """Words from the page that decide the answer. Empty if the site has none."""
    parent: "Row | None"
    """The question that this one follows up."""


@dataclass
class TrainingSite:
    name: str
    pages: defaultdict[str, str] = field(default_factory=lambda: defaultdict(str))
    """An invented site's Markdown. A manual's pages come from its package."""
    rows: list[Row] = field(default_factory=list)

    @property
    def lang(self) -> str:
        return self.name.partition("-")[0]

    @property
    def hash(self) -> str:
        return hashlib.sha256(repr((dict(self.pages), self.rows)).encode()).hexdigest()[:12]


def read_sites(folder: Path) -> list[TrainingSite]:
    sites: dict[str, TrainingSite] = {}
    for path in sorted([*folder.glob("invented/*.txt"), *folder.glob("manuals/*.txt")]):
        name = path.name.partition(".")[0]
        _read(path, sites.setdefault(name, TrainingSite(name)))
    return [*sites.values()]


def read_talk(folder: Path) -> list[SmallTalk]:
    return [
        SmallTalk(message, path.stem, intent)
        for path in sorted(folder.glob("talk/*.txt"))
        for intent, _, message in (line.partition(" | ") for line in _lines(path) if line)
    ]


def _read(path: Path, site: TrainingSite) -> None:
    page, parent = "", None
    for number, line in enumerate(_lines(path), 1):
        if line.startswith("=== "):
            page = line.removeprefix("=== ").strip()
        elif found := _ROW.fullmatch(line):
            message, phrase = found["rest"], ""
            if not found["sign"].endswith("-"):
                message, _, phrase = message.rpartition(" || ")
            if not message:
                raise TabsideError(f"{path}, line {number}: an answered row needs ' || PHRASE'")
            follows = parent if found["sign"].startswith(">") else None
            row = Row(
                message.replace("\\n", "\n"), found["lang"] or site.lang, page, phrase, follows
            )
            site.rows.append(row)
            parent = row if found["sign"] == "+" else parent
        elif path.parent.name == "invented":
            site.pages[page] += line + "\n"


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig").splitlines()
