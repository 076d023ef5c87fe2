"""Helpers for reading and editing a parsed HTML tree."""

from collections.abc import Iterable, Iterator
from typing import Literal

from selectolax.lexbor import LexborNode

from tabside.content.extract.page import tidy

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
# Phone and e-mail links are content, not navigation.
LINK = 'a[href]:not([href^="tel:"], [href^="mailto:"])'


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attrs.get(name) or "").strip() if node else ""


def is_link(node: LexborNode) -> bool:
    href = node.attrs.get("href")
    return href is not None and not href.startswith(("tel:", "mailto:"))


def children(node: LexborNode, *tags: str) -> list[LexborNode]:
    return [child for child in node.iter() if child.tag in tags]


def sibling(node: LexborNode | None, side: Literal["prev", "next"]) -> LexborNode | None:
    """The nearest element on that side."""
    while node is not None:
        node = getattr(node, side)
        if node is not None and node.is_element_node:
            break
    return node


def remove(nodes: Iterable[LexborNode]) -> None:
    """Removes the nodes. A table cell is only emptied, to keep later cells in their columns."""
    for node in nodes:
        for each in [*node.iter(include_text=True)] if node.tag in ("td", "th") else [node]:
            each.decompose(recursive=False)


def is_question(text: str) -> bool:
    return text.endswith(("?", "？", "؟", "\u037e"))


def self_and_ancestors(node: LexborNode | None) -> Iterator[LexborNode]:
    """The element and its ancestors, innermost first."""
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def inside(node: LexborNode, ancestor: LexborNode) -> bool:
    return any(step.mem_id == ancestor.mem_id for step in self_and_ancestors(node))


def outermost(nodes: list[LexborNode]) -> list[LexborNode]:
    """Those that are not inside another of them, each once."""
    by_id = {node.mem_id: node for node in nodes}
    return [
        it
        for it in by_id.values()
        if not any(up.mem_id in by_id for up in self_and_ancestors(it.parent))
    ]


def text_length(node: LexborNode) -> int:
    """How much text it holds, in characters."""
    return len(node.text(strip=True))


def link_share(node: LexborNode) -> float:
    return sum(map(text_length, node.css(LINK))) / (text_length(node) or 1)


def text_line(node: LexborNode) -> str:
    """All of an element's text on one line, with its blocks and list items kept apart."""
    return tidy(_spaced(node)).strip(", ")


def _spaced(node: LexborNode) -> str:
    parts = []
    for child in node.iter(include_text=True):
        tag = child.tag
        if tag == "-text":
            parts.append(child.text_content or "")
        elif tag == "li":
            text = tidy(_spaced(child))
            parts.append(f" {text} " if text.endswith((".", ",", ";", ":")) else f" {text}, ")
        elif tag in BLOCKS or tag == "br":
            parts.append(f" {_spaced(child)} ")
        else:
            parts.append(_spaced(child))
    return "".join(parts)


def anchor(heading: LexborNode) -> str:
    """The id that links to a heading: its own, one inside or just before it, or its parent's."""
    if named := heading.css_first("[id], a[name]"):
        return named.id or attribute(named, "name")
    node = heading
    for _ in range(5):
        before = node.prev
        while before is not None and not (before.is_element_node or text_length(before)):
            before = before.prev
        parent = node.parent
        opens_parent = before is None or not text_length(before)
        if opens_parent and parent is not None and parent.tag != "body" and parent.id:
            return parent.id
        if before is not None:
            return (before.id or attribute(before, "name")) if opens_parent else ""
        if parent is None:
            break
        node = parent
    return ""
