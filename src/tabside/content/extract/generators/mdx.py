"""MDX's imports, expressions and components."""

import html
import json
from collections.abc import Callable
from contextlib import suppress

import regex

from tabside.content.extract.dom import BLOCKS
from tabside.content.extract.generators import boxes
from tabside.content.extract.generators.source_file import (
    UNKNOWN,
    Match,
    SourceFile,
    indent_of,
    line_after,
    line_before,
)

_STRING = r"""(?:"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`[^`]*+`)"""
_BRACES = rf"""(?P<braces>\{{(?:{_STRING}|[^{{}}]|(?&braces))*+\}})"""
_IMPORT = r"""import\s+(?:(?P<name>[\w$]+)\s*,?\s*)?(?:\{[^}]*\}\s*|\*\s+as\s+\w+\s+)?"""
_MODULE = regex.compile(
    rf"""^(?:{_IMPORT}(?:from\s+)?["'](?P<path>[^"'\n]+)["'];?[ \t]*$"""
    rf"""|export\s+(?:const|let|var|function|default|async)\s+(?P<name>[\w$]*)\s*=?\s*"""
    rf"""(?P<value>(?:{_STRING}|{_BRACES}|(?P<round>\((?:[^()]|(?&round))*+\))|[^\n]"""
    r"""|\n(?!\n|import |export ))*+))""",
    regex.MULTILINE,
)
_TAG = regex.compile(
    rf"""<(?P<end>/)?(?P<tag>[A-Za-z][\w.-]*|(?=>))
    (?:\s+(?:(?P<key>[\w:@.-]+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'|{_BRACES})|(?P<value>))
    |(?&braces)))*+\s*(?P<empty>/)?>""",
    regex.VERBOSE,
)
_EXPRESSION = regex.compile(rf"(?<!\\){_BRACES}")
_OWN_VALUE = regex.compile(r"front[Mm]atter\.|props\.")
_IN_FORMULA = regex.compile(r"(?:\\[a-z]+|[}^_])$")
_FIELD = regex.compile(rf"""["']?(\w+)["']?\s*:\s*({_STRING})""")


def is_mdx(text: str) -> bool:
    """Docusaurus reads a .md file as MDX too."""
    return any(found["path"] and "from" in found[0] for found in _MODULE.finditer(text))


def expand(file: SourceFile) -> None:
    partials: dict[str, str] = {}
    constants: dict[str, str] = {}

    def module(found: Match) -> str:
        if found["value"] is not None:
            constants[found["name"]] = _literal(file.restore(found["value"]).rstrip("; \n"))
        elif found["name"] and found["path"].endswith((".md", ".mdx")):
            partials[found["name"]] = found["path"]
        return ""

    def value(source: str) -> str:
        name = source.strip("{} ")
        own = (
            file.settings.text(regex.sub(r"^front\w+\.", "", name))
            if _OWN_VALUE.match(name)
            else ""
        )
        return constants.get(name) or own or _literal(file.restore(source))

    def expression(found: Match) -> str:
        alone = not (line_before(found).strip() or line_after(found).strip())
        text = html.escape(value(found[0]))
        if _IN_FORMULA.search(line_before(found)):
            return found[0]
        if "\n" in text:
            text = f"<pre>{text}</pre>".replace("\n", "&#10;")
        return file.keep(text) if text or alone else UNKNOWN

    if file.is_mdx:
        file.replace(_MODULE, module)
    _Tags(file, partials, value).replace()
    if file.is_mdx:
        file.replace(_EXPRESSION, expression)


class _Tags:
    def __init__(
        self, file: SourceFile, partials: dict[str, str], value: Callable[[str], str]
    ) -> None:
        self._file, self._partials, self._value = file, partials, value
        self._paired = set(regex.findall(r"</([\w.-]+)\s*>", file.text))
        self._labels: dict[str, str] = {}
        self._endings: dict[str, list[str]] = {}

    def replace(self) -> None:
        self._file.replace(_TAG, self._tag)

    def _tag(self, found: Match) -> str:
        file, name = self._file, found["tag"]
        if not self._is_component(found):
            return self._element(found) if file.is_mdx else found[0]
        if found["end"]:
            return self._endings[name].pop() if self._endings.get(name) else ""
        if name in self._partials:
            return file.keep_at(found, file.include(self._partials[name], dict(self._props(found))))
        file.has_components = True
        own_line = not _TAG.sub("", line_before(found)).strip() and (
            not _TAG.sub("", line_after(found)).strip()
            or line_after(found).rstrip().endswith(f"</{name}>")
            or not (found["empty"] or f"</{name}>" in line_after(found))
        )
        start, end = boxes.render_component(
            name.rpartition(".")[2], self._labelled(found), own_line
        )
        if found["empty"]:
            start, end = start + end, ""
        if own_line:
            start, end = self._as_block(found, start), self._as_block(found, end)
        else:
            start, end = file.keep(start), file.keep(end)
        if not found["empty"]:
            self._endings.setdefault(name, []).append(end)
        return start

    def _is_component(self, found: Match) -> bool:
        """In plain Markdown, List<Item> is text and <TABLE> is HTML."""
        name: str = found["tag"]
        if self._file.is_mdx or not name[:1].isupper():
            return name[:1].isupper()
        return not name.isupper() and bool(found["empty"] or name in self._paired)

    def _props(self, found: Match) -> list[tuple[str, str]]:
        props = []
        for key, source in zip(found.captures("key"), found.captures("value"), strict=True):
            props.append((key.lower(), self._value(source)))
            if source.startswith("{") and not props[-1][1]:
                fields = _FIELD.findall(self._file.restore(source))
                props += [(name.lower(), _literal(text)) for name, text in fields]
        return props

    def _labelled(self, found: Match) -> list[tuple[str, str]]:
        """A set of tabs may list the labels, and leave each tab only its value."""
        props = self._props(found)
        values, labels = ([text for key, text in props if key == k] for k in ("value", "label"))
        if found["tag"] == "Tabs":
            self._labels = dict(zip(values, labels, strict=False))
        elif values and values[0] in self._labels:
            props.append(("label", self._labels[values[0]]))
        return props

    def _element(self, found: Match) -> str:
        """HTML in MDX has JavaScript in its attributes, and Markdown between its tags."""
        name, props = found["tag"], dict(self._props(found))
        if not name:
            return ""
        props["class"] = props.pop("classname", props.get("class", ""))
        if props.get("display") == "none":
            props["hidden"] = ""
        props["style"] = props.get("textdecoration") or props.get("style", "")
        written = "".join(f' {key}="{html.escape(value)}"' for key, value in props.items())
        start, end = f"<{name}{written}>", f"</{name}>"
        tag = end if found["end"] else start + end * (bool(found["empty"]) and name != "br")
        outside_text = not line_before(found).strip() or not line_after(found).strip()
        is_box = name in BLOCKS and name not in ("pre", "p", "summary")
        return self._as_block(found, tag) if is_box and outside_text else self._file.keep(tag)

    def _as_block(self, found: Match, markup: str) -> str:
        """Between blank lines, so that the Markdown around it is still read as such."""
        gap = "\n\n" + indent_of(found)
        return gap + self._file.keep(markup) + gap


def _literal(source: str) -> str:
    """The text of a string or a number. Any other expression has none that can be known."""
    inner = source[1:-1].strip() if source.startswith("{") else source
    if regex.fullmatch(r"-?\d[\d.]*", inner):
        return inner
    if not regex.fullmatch(r"""(?s)(["'`])(?:\\.|(?!\1).)*\1""", inner):
        return ""
    with suppress(ValueError):
        return html.unescape(json.loads(inner))
    return html.unescape(regex.sub(r"""\\(["'`])""", r"\1", inner[1:-1]))
