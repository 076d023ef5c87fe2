"""Puts into words or signs the icons that state a fact, such as a price table's ticks."""

import re

from selectolax.lexbor import LexborNode

from tabside.text.extract import dom
from tabside.text.extract.dom import attribute

SPOKEN_ONLY = ".screen-reader-text, .sr-only, .visually-hidden"
_CELLS = ':is(td, li, dd, [role="cell"])'
_LIGATURES = '[class*="material-icons"], [class*="material-symbols"]'
_ICONS = f"{_CELLS} :is(svg, img, i:empty, span:empty, {_LIGATURES}):not(a *, button *, pre *)"
_TICK = re.compile(r"\b(?:check|checkmark|tick|done|yes)\b")
_CROSS = re.compile(r"\b(?:x|xmark|times|cross|close|cancel|clear|no)\b")
_SPACING = re.compile(r"-x-(?:\d|auto|hidden)|^no-|^clear")
_NAME_LENGTH = 16


def symbol(name: str) -> str:
    """The sign for an icon of this name, if it is a tick or a cross."""
    words = re.sub(r"[-_./#]", " ", name.lower())
    return "✓" if _TICK.search(words) else "✗" if _CROSS.search(words) else ""


def write_out(body: LexborNode) -> None:
    for icon in body.css(_ICONS):
        cell = next((node for node in dom.lineage(icon) if _is_cell(node)), icon)
        for spoken in cell.css(f":is({SPOKEN_ONLY}):not(a *, button *)"):
            spoken.attrs["class"] = ""
        alone = dom.size(cell) == dom.size(icon)
        sign = symbol(" ".join(_names(icon)))
        if text := (_label(icon) or sign) if alone else sign:
            icon.replace_with(f" {text} ")
    for ligature in body.css(_LIGATURES):
        ligature.decompose(recursive=False)


def _is_cell(node: LexborNode) -> bool:
    return node.tag in ("td", "li", "dd") or attribute(node, "role") == "cell"


def _label(icon: LexborNode) -> str:
    named = (attribute(icon, name) for name in ("aria-label", "alt", "title"))
    title = icon.css_first("title")
    return next(filter(None, named), dom.line(title) if title else "")


def _names(icon: LexborNode) -> list[str]:
    """Its classes count only if they are an icon's, since "space-x-2" is not a cross."""
    classes = [name for name in attribute(icon, "class").split() if not _SPACING.search(name)]
    file = attribute(icon, "src").rpartition("/")[2]
    reference = attribute(icon.css_first("use"), "href")
    own = [attribute(icon, name) for name in ("data-icon", "data-lucide", "data-feather", "alt")]
    short = [name for name in (file, icon.text(strip=True), *own) if len(name) <= _NAME_LENGTH]
    return [*classes, reference, *short]
