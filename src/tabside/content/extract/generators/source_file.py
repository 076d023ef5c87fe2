"""A page's source text while its generator's syntax is being expanded."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import regex

from tabside.content.extract.generators.front_matter import FrontMatter

Match = regex.Match[str]
UNKNOWN = "…"
"""Stands for a value that only the generator could work out."""
_PLACEHOLDER = re.compile(r"\0(\d+)\0")
_REGEX_TIMEOUT_SECONDS = 20


@dataclass(frozen=True)
class FileContext:
    """What is known of a file from the project around it."""

    is_mdx: bool = False
    inherited: FrontMatter = field(default_factory=FrontMatter)
    hide_future_dates: bool = True
    """Whether a `date` in the future makes the page a draft."""
    partial: Callable[[str], "tuple[str, FileContext] | None"] = lambda _: None
    """Finds a file that this one includes."""


@dataclass
class SourceFile:
    text: str
    settings: FrontMatter
    include: Callable[[str, dict[str, str]], str]
    """The finished text of a partial, which reads those values as `props`."""
    is_mdx: bool
    has_components: bool = False
    _kept: list[str] = field(default_factory=list)

    def replace(self, pattern: regex.Pattern[str], new: str | Callable[[Match], str]) -> None:
        self.text = pattern.sub(new, self.text, timeout=_REGEX_TIMEOUT_SECONDS)

    def keep(self, text: str) -> str:
        """Swaps finished text, such as code, for a placeholder that later patterns leave alone."""
        self._kept.append(self.restore(text))
        return f"\0{len(self._kept) - 1}\0"

    def restore(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._kept[int(match[1])], text)

    def keep_at(self, match: Match, text: str) -> str:
        """Like `keep`, but indents the lines to match the line of `match`."""
        return self.keep(text.strip("\n").replace("\n", "\n" + indent_of(match)))


def line_before(match: Match) -> str:
    window = match.string[max(0, match.start() - 1000) : match.start()]
    return window.rpartition("\n")[2]


def line_after(match: Match) -> str:
    return match.string[match.end() : match.end() + 1000].partition("\n")[0]


def indent_of(match: Match) -> str:
    line = line_before(match)
    return line[: len(line) - len(line.lstrip())]


def component(name: str, props: Iterable[tuple[str, str]], empty: bool = False) -> str:
    """Every generator's boxes are written as MDX components, so that one step reads them all."""
    written = "".join(f" {prop}={{{json.dumps(value)}}}" for prop, value in props)
    return f"<{_tag(name)}{written}{' /' if empty else ''}>"


def arguments(text: str) -> list[tuple[str, str]]:
    """The arguments that are written as name="value"."""
    return [(name, value) for name, _, value in re.findall(r"""([\w-]+)=(["'])(.*?)\2""", text)]


def component_end(name: str) -> str:
    return f"</{_tag(name)}>"


def _tag(name: str) -> str:
    return "Box." + re.sub(r"\W", "", name)
