"""Runs the steps, in the order in which generators do."""

import re
from collections.abc import Iterator

from tabside.content.extract.generators import extensions, front_matter, hugo, liquid, mdx, verbatim
from tabside.content.extract.generators.front_matter import FrontMatter
from tabside.content.extract.generators.source_file import FileContext, SourceFile
from tabside.content.extract.page import UnreadableError

# Partials can include each other, without end or to gigabytes.
_MOST_PARTIALS = 100


def expand(text: str, settings: FrontMatter, place: FileContext) -> tuple[str, bool]:
    """Plain Markdown, and whether its indentation may be for looks alone."""
    flags: list[bool] = []
    try:
        return _expand(text, settings, place, iter(range(_MOST_PARTIALS)), flags), any(flags)
    except TimeoutError:
        raise UnreadableError("cannot be parsed") from None


def _expand(
    text: str,
    settings: FrontMatter,
    place: FileContext,
    allowance: Iterator[int],
    flags: list[bool],
) -> str:
    def include(name: str, props: dict[str, str]) -> str:
        name, _, selector = name.partition(":")
        if not (found := place.partial(name)):
            return ""
        if next(allowance, None) is None:
            raise UnreadableError(f"includes more than {_MOST_PARTIALS} files")
        partial, there = _select(found[0], selector), found[1]
        if not name.endswith((".md", ".mdx", ".markdown", ".html")):
            return partial
        given = FrontMatter(settings.values | {"props": props})
        own, body = front_matter.split(partial)
        return "" if own.text("draft") == "True" else _expand(body, given, there, allowance, flags)

    file = SourceFile(text, settings, include, place.is_mdx)
    verbatim.set_indented_code_aside(file)
    verbatim.set_aside(file)
    file.is_mdx = file.is_mdx or mdx.is_mdx(file.text)
    for step in (liquid.expand, hugo.expand, extensions.expand, mdx.expand):
        step(file)
    flags.append(file.is_mdx or file.has_components)
    return file.restore(file.text)


def _select(text: str, selector: str) -> str:
    """A snippet may be some lines of its file, or a section between two marks."""
    lines = text.splitlines()
    if span := re.fullmatch(r"(\d*)(?::(\d*))?", selector):
        lines = lines[max(int(span[1] or 1), 1) - 1 : int(span[2]) if span[2] else None]
    else:
        marks = (f"[start:{selector}]", f"[end:{selector}]")
        places = [at for at, line in enumerate(lines) if any(mark in line for mark in marks)]
        lines = lines[places[0] + 1 : places[-1]] if places else []
    return "\n".join(line for line in lines if not re.search(r"-8<-+ \[(?:start|end):", line))
