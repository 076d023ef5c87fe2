"""Puts into words or signs the icons that state a fact, such as a price table's ticks."""

import re

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom
from tabside.content.extract.dom import attribute

SCREEN_READER_ONLY = ":is(.screen-reader-text, .sr-only, .visually-hidden)"
_LIGATURES = '[class*="material-icons"], [class*="material-symbols"]'
_TEXT = ":not(a *, button *, pre *, nav *)"
_ICONS = (
    f':is(td, li, dd, p, [role="cell"]) :is(svg, img, i:empty, span:empty, {_LIGATURES}){_TEXT}'
)
_TICKS = {"check", "checkmark", "tick", "done", "yes", "✓", "✔", "✅"}
_CROSSES = {"x", "xmark", "times", "cross", "close", "cancel", "no", "✗", "✘", "✖", "❌"}
# The other words of an icon's name: its set, its shape and its weight.
_STYLE = re.compile(
    r"fa|bi|ri|ti|mdi|icons?|lucide|feather|material|octicons|fontawesome|glyphicon|dashicons|svg"
    r"|png|gif|webp|circle|square|round\w*|fill\w*|line|outlined?|solid|regular|bold|lg|alt|o"
    r"|mark|white|heavy"
)
# MkDocs Material's icons have no name, so they are recognised by their SVG path.
_SVG_PATHS = {"M21 7 9 19l": "check", "M19 6.41 17.59 5": "close"}


def symbol(name: str) -> str:
    """The sign for an icon of this name, if it is nothing but a tick or a cross."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\d", " ", name).lower()
    words = {word for word in re.split(r"[-_./#\s\ufe0f]+", spaced) if word}
    words = {word for word in words if not _STYLE.fullmatch(word)}
    return "" if not words else "✓" if words <= _TICKS else "✗" if words <= _CROSSES else ""


def replace_icons(body: LexborNode) -> None:
    for label in body.css(f"td {SCREEN_READER_ONLY}{_TEXT}"):
        if dom.text_length(label) == dom.text_length(_container(label)):
            label.attrs["class"] = ""
    for icon in body.css(_ICONS):
        container = _container(icon)
        for label in container.css(SCREEN_READER_ONLY + _TEXT):
            label.attrs["class"] = ""
        alone = container.tag != "p" and dom.text_length(container) == dom.text_length(icon)
        sign = next(filter(None, map(symbol, _names(icon))), "")
        if text := (_label(icon) or sign) if alone else sign:
            icon.replace_with(f" {text} ")
    dom.remove(body.css(_LIGATURES))


def _container(icon: LexborNode) -> LexborNode:
    for node in dom.self_and_ancestors(icon):
        if node.tag in ("td", "li", "dd") or attribute(node, "role") == "cell":
            return node
    return next((node for node in dom.self_and_ancestors(icon) if node.tag == "p"), icon)


def _label(icon: LexborNode) -> str:
    named = (attribute(icon, name) for name in ("aria-label", "alt", "title"))
    title = icon.css_first("title")
    return next(filter(None, named), dom.text_line(title) if title else "")


def _names(icon: LexborNode) -> list[str]:
    file = attribute(icon, "src").rpartition("/")[2]
    used = [each.attributes.values() for each in icon.css("use")]
    symbols = [(value or "").rpartition("#")[2] for values in used for value in values]
    own = [attribute(icon, name) for name in ("data-icon", "data-lucide", "data-feather", "alt")]
    outline = attribute(icon.css_first("path"), "d")
    symbols += [name for start, name in _SVG_PATHS.items() if outline.startswith(start)]
    return [*attribute(icon, "class").split(), *symbols, *own, file, icon.text(strip=True)]
