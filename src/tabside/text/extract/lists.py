"""Takes lists and definition lists apart."""

from selectolax.lexbor import LexborNode

from tabside.text.extract import dom, tables

_SHORT = 60


def items(node: LexborNode) -> list[str]:
    """A list's items. Nested ones follow their parent, and carry its words if it is a label."""
    lines = []
    for item in node.iter():
        nested = [item] if item.tag in ("ul", "ol") else dom.children(item, "ul", "ol")
        below = [text for each in nested for text in items(each)]
        for each in nested:
            each.inner_html = ""
        text = dom.line(item)
        if below and len(text) < _SHORT and not text.endswith("."):
            lines += [tables.pair(text, each) for each in below]
        else:
            lines += [text, *below]
    return lines


def entries(node: LexborNode) -> list[tuple[list[LexborNode], list[LexborNode]]]:
    """A definition list's terms, each group with what defines it."""
    found: list[tuple[list[LexborNode], list[LexborNode]]] = []
    for child in node.iter():
        wraps = child.tag == "div" and dom.children(child, "dt", "dd")
        for part in child.iter() if wraps else [child]:
            if not found or (part.tag == "dt" and found[-1][1]):
                found.append(([], []))
            found[-1][0 if part.tag == "dt" else 1].append(part)
    return found


def are_values(bodies: list[LexborNode]) -> bool:
    """Whether these definitions are short enough to be a table's cells."""
    return all(dom.size(body) <= _SHORT and not body.css_first("pre, dl") for body in bodies)
