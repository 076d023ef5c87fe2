"""Takes lists and definition lists apart."""

from collections.abc import Iterator
from itertools import count

from selectolax.lexbor import LexborNode

from tabside.content.extract import dom
from tabside.text.document import Layout

_MAX_CELL_LENGTH = 60


def items(node: LexborNode, depth: int = 0) -> list[tuple[str, Layout]]:
    """A list's items. Nested ones follow their parent."""
    lines = []
    for item, number in numbered(node):
        nested = [item] if item.tag in ("ul", "ol") else dom.children(item, "ul", "ol")
        below = [line for each in nested for line in items(each, depth + 1)]
        for each in nested:
            each.inner_html = ""
        lines += [(dom.text_line(item), Layout(depth, number)), *below]
    return lines


def numbered(node: LexborNode) -> Iterator[tuple[LexborNode, int | None]]:
    """A list's children, with the number that the browser draws before each."""
    start = dom.attribute(node, "start")
    numbers = count(int(start) if start.isdecimal() else 1)
    for item in node.iter():
        yield item, next(numbers) if (node.tag, item.tag) == ("ol", "li") else None


def entries(node: LexborNode) -> list[tuple[list[LexborNode], list[LexborNode]]]:
    """A definition list's terms, each group with what defines it."""
    groups: list[tuple[list[LexborNode], list[LexborNode]]] = []
    for child in node.iter():
        wraps = child.tag == "div" and dom.children(child, "dt", "dd")
        for part in child.iter() if wraps else [child]:
            if not groups or (part.tag == "dt" and groups[-1][1]):
                groups.append(([], []))
            groups[-1][0 if part.tag == "dt" else 1].append(part)
    return groups


def are_values(bodies: list[LexborNode]) -> bool:
    """Whether these definitions are short enough to be a table's cells."""
    return all(
        dom.text_length(body) <= _MAX_CELL_LENGTH and not body.css_first("pre, dl")
        for body in bodies
    )
