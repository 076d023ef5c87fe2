"""Expands each generator's syntax in a source file, in the order that generators do."""

import re
from collections.abc import Iterator

from tabside.content.extract.generators import extensions, front_matter, hugo, liquid, mdx, verbatim
from tabside.content.extract.generators.front_matter import FrontMatter
from tabside.content.extract.generators.source_file import FileContext, SourceFile
from tabside.content.extract.page import UnreadableError

# Partials can include each other, which could loop or grow exponentially.
_MAX_PARTIALS = 100


def expand(text: str, metadata: FrontMatter, file_context: FileContext) -> tuple[str, bool]:
    """Returns plain Markdown, and whether its indentation is cosmetic and so marks no code."""
    indent_flags: list[bool] = []
    try:
        return _expand(text, metadata, file_context, iter(range(_MAX_PARTIALS)), indent_flags), any(
            indent_flags
        )
    except TimeoutError:
        raise UnreadableError("cannot be parsed") from None


def _expand(
    text: str,
    metadata: FrontMatter,
    file_context: FileContext,
    includes_left: Iterator[int],
    indent_flags: list[bool],
) -> str:
    def include(name: str, props: dict[str, str]) -> str:
        name, _, selector = name.partition(":")
        if not (found := file_context.partial(name)):
            return ""
        if next(includes_left, None) is None:
            raise UnreadableError(f"includes more than {_MAX_PARTIALS} files")
        partial, partial_context = _select(found[0], selector), found[1]
        if not name.endswith((".md", ".mdx", ".markdown", ".html")):
            return partial
        given = FrontMatter(metadata.values | {"props": props})
        own, body = front_matter.split(partial)
        return (
            ""
            if own.text("draft") == "True"
            else _expand(body, given, partial_context, includes_left, indent_flags)
        )

    file = SourceFile(text, metadata, include, file_context.is_mdx)
    verbatim.set_indented_code_aside(file)
    verbatim.set_aside(file)
    file.is_mdx = file.is_mdx or mdx.is_mdx(file.text)
    for step in (liquid.expand, hugo.expand, extensions.expand, mdx.expand):
        step(file)
    indent_flags.append(file.is_mdx or file.has_components)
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
