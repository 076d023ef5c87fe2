"""Gathers a stream of headings and blocks into sections."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tabside.text.document import Block, Section

# The level of a heading that its author did not mark as one: a bold line or a question.
IMPLIED_LEVEL = 7


@dataclass(slots=True)
class _Heading:
    level: int
    text: str
    anchor: str
    used: bool = False


@dataclass(slots=True)
class _Run:
    path: tuple[_Heading, ...]
    blocks: list[Block] = field(default_factory=list)


class Outline:
    def __init__(self) -> None:
        self._runs: list[_Run] = []
        self._path: list[_Heading] = []
        self._floor = 0

    def heading(self, level: int, text: str, anchor: str = "") -> None:
        while len(self._path) > self._floor and self._path[-1].level >= level:
            self._close()
        self._open(_Heading(level, text, anchor))

    @contextmanager
    def under(self, text: str, anchor: str = "") -> Iterator[None]:
        """A heading that applies only within the `with` block, such as a term or a summary."""
        self._open(_Heading(0, text, anchor))
        outer, self._floor = self._floor, len(self._path)
        yield
        while len(self._path) >= self._floor:
            self._close()
        self._floor = outer

    def add(self, block: Block) -> None:
        self.mark_heading_used()
        path = tuple(self._path)
        if not self._runs or self._runs[-1].path != path:
            self._runs.append(_Run(path))
        self._runs[-1].blocks.append(block)

    def mark_heading_used(self) -> None:
        """Notes that the current heading has content, so it is not indexed as a statement."""
        if self._path:
            self._path[-1].used = True

    def sections(self, title: str = "") -> tuple[Section, ...]:
        self._floor = 0
        while self._path:
            self._close()
        sections: list[Section] = []
        for run in self._runs:
            path = [heading for heading in run.path if heading.text != title]
            anchor = next((heading.anchor for heading in reversed(path) if heading.anchor), "")
            headings = tuple(heading.text for heading in path)
            blocks = tuple(run.blocks)
            # Join the text above the page's title with the text below it.
            if sections and not headings and not sections[-1].headings:
                blocks = sections.pop().blocks + blocks
            sections.append(Section(headings, anchor, blocks))
        return tuple(sections)

    def _open(self, heading: _Heading) -> None:
        self.mark_heading_used()
        self._path.append(heading)

    def _close(self) -> None:
        heading = self._path.pop()
        # A heading with no content is often a statement, such as "Free delivery over €50".
        if not heading.used and heading.level != 1 and _is_statement(heading.text):
            self.add(Block("paragraph", (heading.text,)))


def _is_statement(text: str) -> bool:
    return len(text) > 25 or any(character.isdigit() for character in text)
