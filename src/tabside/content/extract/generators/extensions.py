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
    file.replace(SNIPPET, lambda match: file.keep_at(match, file.include(match[1], {})))
    if ":::{" in file.text:
        file.replace(_MYST_COMMENT, "")
    file.replace(_NOT_TEXT, "")
    _containers(file)
    # A tab is indented like an admonition, which the parser knows.
    file.replace(TAB, "!!! tab ")
    file.replace(_ALERT, lambda match: f"{match[1].capitalize()}:")
    file.replace(_DEFINITIONS, "")
    if not file.is_mdx:
        file.replace(_ROLE, "")
    file.replace(_ATTRIBUTES, lambda match: _attributes(file, match))
    file.replace(_ICON, lambda match: symbol(match[1]))


def _containers(file: SourceFile) -> None:
    opened: list[str] = []
    closers = sum(not match["name"] for match in _CONTAINER.finditer(file.text))

    def container(match: Match) -> str:
        if not (name := match["name"]):
            return component_end(opened.pop()) if opened else ""
        # mkdocstrings also opens with ":::", but never closes.
        if "." in name or not closers:
            return ""
        opened.append(name)
        title = file.restore(match["title"] or "")
        if name == "include":
            return f"{component(name, [])}\n{file.keep_at(match, file.include(title, {}))}"
        if name == "deprecated" or name.startswith("version"):
            title = f"{name.removeprefix('version').capitalize()}: {title}"
        return component(name, [("title", title)])

    file.replace(_CONTAINER, container)


def _attributes(file: SourceFile, match: Match) -> str:
    start = match.string.rfind("\n", 0, match.start()) + 1
    if match.string.startswith("#", start) and not line_after(match).strip():
        return file.keep(f" {{{match['id']}}}") if match["id"] else ""
    # Attributes follow a link, emphasis, icon or code, or end a line. Other braces are text.
    before = match.string[match.start() - 1 : match.start()]
    ends_line = not line_after(match).strip(" |") and regex.match(r"\s*\{[:\s.]", match[0])
    return "" if (before in ")]*_:\0" and match[0][0] == "{") or ends_line else match[0]
