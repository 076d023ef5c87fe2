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
    return any(match["path"] and "from" in match[0] for match in _MODULE.finditer(text))


def expand(file: SourceFile) -> None:
    partials: dict[str, str] = {}
    constants: dict[str, str] = {}

    def module(match: Match) -> str:
        if match["value"] is not None:
            constants[match["name"]] = _literal(file.restore(match["value"]).rstrip("; \n"))
        elif match["name"] and match["path"].endswith((".md", ".mdx")):
            partials[match["name"]] = match["path"]
        return ""

    def value(source: str) -> str:
        name = source.strip("{} ")
        own = (
            file.settings.text(regex.sub(r"^front\w+\.", "", name))
            if _OWN_VALUE.match(name)
            else ""
        )
        return constants.get(name) or own or _literal(file.restore(source))

    def expression(match: Match) -> str:
        alone = not (line_before(match).strip() or line_after(match).strip())
        text = html.escape(value(match[0]))
        if _IN_FORMULA.search(line_before(match)):
            return match[0]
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

    def _tag(self, match: Match) -> str:
        file, name = self._file, match["tag"]
        if not self._is_component(match):
            return self._element(match) if file.is_mdx else match[0]
        if match["end"]:
            return self._endings[name].pop() if self._endings.get(name) else ""
        if name in self._partials:
            return file.keep_at(match, file.include(self._partials[name], dict(self._props(match))))
        file.has_components = True
        own_line = not _TAG.sub("", line_before(match)).strip() and (
            not _TAG.sub("", line_after(match)).strip()
            or line_after(match).rstrip().endswith(f"</{name}>")
            or not (match["empty"] or f"</{name}>" in line_after(match))
        )
        start, end = boxes.render_component(
            name.rpartition(".")[2], self._labelled(match), own_line
        )
        if match["empty"]:
            start, end = start + end, ""
        if own_line:
            start, end = self._as_block(match, start), self._as_block(match, end)
        else:
            start, end = file.keep(start), file.keep(end)
        if not match["empty"]:
            self._endings.setdefault(name, []).append(end)
        return start

    def _is_component(self, match: Match) -> bool:
        """In plain Markdown, List<Item> is text and <TABLE> is HTML."""
        name: str = match["tag"]
        if self._file.is_mdx or not name[:1].isupper():
            return name[:1].isupper()
        return not name.isupper() and bool(match["empty"] or name in self._paired)

    def _props(self, match: Match) -> list[tuple[str, str]]:
        props = []
        for key, source in zip(match.captures("key"), match.captures("value"), strict=True):
            props.append((key.lower(), self._value(source)))
            if source.startswith("{") and not props[-1][1]:
                fields = _FIELD.findall(self._file.restore(source))
                props += [(name.lower(), _literal(text)) for name, text in fields]
        return props

    def _labelled(self, match: Match) -> list[tuple[str, str]]:
        """A set of tabs may list the labels, and leave each tab only its value."""
        props = self._props(match)
        values, labels = ([text for key, text in props if key == k] for k in ("value", "label"))
        if match["tag"] == "Tabs":
            self._labels = dict(zip(values, labels, strict=False))
        elif values and values[0] in self._labels:
            props.append(("label", self._labels[values[0]]))
        return props

    def _element(self, match: Match) -> str:
        """HTML in MDX has JavaScript in its attributes, and Markdown between its tags."""
        name, props = match["tag"], dict(self._props(match))
        if not name:
            return ""
        props["class"] = props.pop("classname", props.get("class", ""))
        if props.get("display") == "none":
            props["hidden"] = ""
        props["style"] = props.get("textdecoration") or props.get("style", "")
        written = "".join(f' {key}="{html.escape(value)}"' for key, value in props.items())
        start, end = f"<{name}{written}>", f"</{name}>"
        tag = end if match["end"] else start + end * (bool(match["empty"]) and name != "br")
        outside_text = not line_before(match).strip() or not line_after(match).strip()
        is_box = name in BLOCKS and name not in ("pre", "p", "summary")
        return self._as_block(match, tag) if is_box and outside_text else self._file.keep(tag)

    def _as_block(self, match: Match, markup: str) -> str:
        """Between blank lines, so that the Markdown around it is still read as such."""
        gap = "\n\n" + indent_of(match)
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
