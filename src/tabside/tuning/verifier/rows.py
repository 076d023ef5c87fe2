"""Reads the verifier's rows, in the format that docs/reference/file-formats.md describes."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from tabside.errors import TabsideError
from tabside.models.claims import HEADING

ROWS = Path(__file__).parent / "rows"
_SUPPORTED = re.compile(r"\+(\d+(?:,\d+)*)?")


@dataclass(frozen=True, slots=True)
class LabelledClaim:
    text: str
    supported: bool
    support: tuple[int, ...] | None = None
    """The places of the evidence that it rests on, if they are known."""


@dataclass
class Item:
    """A question with its evidence, and answers whose sentences are labelled."""

    question: str
    evidence: list[str] = field(default_factory=list)
    answers: list[list[LabelledClaim]] = field(default_factory=list)


@dataclass(frozen=True)
class Topic:
    name: str
    items: list[Item]


def read_topics(folder: Path) -> list[Topic]:
    return [Topic(path.stem, _read_items(path)) for path in sorted(folder.glob("*.txt"))]


def _read_items(path: Path) -> list[Item]:
    items: list[Item] = []
    places: dict[str, int] = {}
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        sign, _, text = line.partition(" ")
        item = items[-1] if items else None
        if sign == "===":
            items.append(Item(text))
            places = {}
        elif item and sign == "---":
            item.answers.append([])
        elif item and not item.answers and sign == "#":
            item.evidence.append(HEADING + text)
        elif item and not item.answers and sign.isdigit():
            places[sign] = len(item.evidence)
            item.evidence.append(text)
        elif item and item.answers and sign == "-":
            item.answers[-1].append(LabelledClaim(text, False))
        elif item and item.answers and _SUPPORTED.fullmatch(sign):
            if missing := {*(numbers := re.findall(r"\d+", sign))} - places.keys():
                raise TabsideError(f"{path}, line {number}: there is no sentence {min(missing)}")
            item.answers[-1].append(
                LabelledClaim(text, True, tuple(map(places.__getitem__, numbers)))
            )
        elif line:
            raise TabsideError(f"{path}, line {number}: this is not a row")
    return items
