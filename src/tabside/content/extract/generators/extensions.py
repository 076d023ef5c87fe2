"""What MkDocs, MyST, kramdown and others add to Markdown itself."""

import regex

from tabside.content.extract.generators.source_file import (
    Match,
    SourceFile,
    component,
    component_end,
    line_after,
)
from tabside.content.extract.generators.verbatim import SNIPPET, TAB
from tabside.content.extract.icons import symbol

_CONTAINER = regex.compile(
    r"""(?<=^[ \t]*)(?::{3,}|/{3,})[ \t]*
    (?:\{?(?P<name>[\w.-]+)\}?[ \t|]*(?:\[(?P<title>.*)\].*|\{.*\}|(?P<title>.*))
    (?:\n[ \t]*:[\w-]+:.*)*)?$""",
    regex.VERBOSE | regex.MULTILINE,
)
# MyST's directives whose body is not text for a reader.
_NOT_TEXT = regex.compile(
    r"^[ \t]*:{3,}\{(?:toctree|eval-rst|raw|todo|only|mermaid|auto\w+)\}.*?^[ \t]*:{3,}$",
    regex.DOTALL | regex.MULTILINE,
)
_MYST_COMMENT = regex.compile(r"^%.*\n?", regex.MULTILINE)
_ALERT = regex.compile(r"(?<=^[ \t]*>[ \t]*)\[!(\w+)\][+-]?", regex.MULTILINE)
_ATTRIBUTES = regex.compile(
    r"""[ \t]*\\?\{(?::[ ]*toc|:?[ ]*(?:(?:(?P<id>\#[\w.:-]+)|\.[\w.-]+
    |[\w-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s}]+))[ ]*)++)\}""",
    regex.VERBOSE,
)
_ICON = regex.compile(
    r":((?:material|octicons|fontawesome|simple|lucide)-[\w-]+|\w*check_mark|(?<=[\s|]:)x):"
)
_ROLE = regex.compile(r"\{[\w:-]+\}(?=\0)")
_DEFINITIONS = regex.compile(r"^(?:\*\[[^\]\n]+\]:.*|\([\w.-]+\)=|\[TOC\])$", regex.MULTILINE)


def expand(file: SourceFile) -> None:
    file.replace(SNIPPET, lambda found: file.keep_at(found, file.include(found[1], {})))
    if ":::{" in file.text:
        file.replace(_MYST_COMMENT, "")
    file.replace(_NOT_TEXT, "")
    _containers(file)
    # A tab is indented like an admonition, which the parser knows.
    file.replace(TAB, "!!! tab ")
    file.replace(_ALERT, lambda found: f"{found[1].capitalize()}:")
    file.replace(_DEFINITIONS, "")
    if not file.is_mdx:
        file.replace(_ROLE, "")
    file.replace(_ATTRIBUTES, lambda found: _attributes(file, found))
    file.replace(_ICON, lambda found: symbol(found[1]))


def _containers(file: SourceFile) -> None:
    opened: list[str] = []
    closers = sum(not found["name"] for found in _CONTAINER.finditer(file.text))

    def container(found: Match) -> str:
        if not (name := found["name"]):
            return component_end(opened.pop()) if opened else ""
        # mkdocstrings also opens with ":::", but never closes.
        if "." in name or not closers:
            return ""
        opened.append(name)
        title = file.restore(found["title"] or "")
        if name == "include":
            return f"{component(name, [])}\n{file.keep_at(found, file.include(title, {}))}"
        if name == "deprecated" or name.startswith("version"):
            title = f"{name.removeprefix('version').capitalize()}: {title}"
        return component(name, [("title", title)])

    file.replace(_CONTAINER, container)


def _attributes(file: SourceFile, found: Match) -> str:
    start = found.string.rfind("\n", 0, found.start()) + 1
    if found.string.startswith("#", start) and not line_after(found).strip():
        return file.keep(f" {{{found['id']}}}") if found["id"] else ""
    # Attributes follow a link, emphasis, icon or code, or end a line. Other braces are text.
    before = found.string[found.start() - 1 : found.start()]
    ends_line = not line_after(found).strip(" |") and regex.match(r"\s*\{[:\s.]", found[0])
    return "" if (before in ")]*_:\0" and found[0][0] == "{") or ends_line else found[0]
