"""Writes each row of a table out with its headers, so that it can be read alone."""

from dataclasses import dataclass
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from tabside.content.extract.dom import attribute, children, text_length, text_line
from tabside.text.document import Layout

_MAX_SPAN = 100


@dataclass(frozen=True, slots=True, eq=False)
class _Cell:
    text: str
    header: bool


_EMPTY = _Cell("", header=False)
_Row = list[_Cell]


def is_layout(table: LexborNode) -> bool:
    """Whether the table only arranges the page, so that its cells are ordinary content."""
    if attribute(table, "role") in ("presentation", "none"):
        return True
    rows = _row_nodes(table)
    # A listing may sit in a table, beside its line numbers and under its file's name.
    if sum(bool(text_length(cell)) for cell in table.css("td")) == 1 and table.css_first("td pre"):
        return True
    if len(rows) > 1 and any(children(row, "th") for row in rows) and _width(rows) > 1:
        return False
    if _width(rows) < 2 or table.css_first("td :is(table, h1, h2, h3, pre)"):
        return True
    longest = max(len(cell.text()) for row in rows for cell in row.iter())
    return longest > (200 if len(rows) == 1 else 1_000)


def rows(table: LexborNode) -> list[tuple[str, Layout]]:
    grid = [row for row in _grid(table) if any(cell.text for cell in row)]
    lines: list[tuple[str, Layout]] = []
    head: list[_Row] = []
    group = ""
    in_head = False
    for number, row in enumerate(grid):
        cells = list(dict.fromkeys(row))
        last = number == len(grid) - 1
        if len(cells) == 1 and len(row) > 1:
            # One cell across the table names the rows below it, or is a note.
            group = cells[0].text if not last and len(cells[0].text) < 60 else ""
            if not group:
                lines.append(
                    (cells[0].text, Layout(head=_column_names(head), cells=(cells[0].text,)))
                )
        elif (
            not last
            and all(cell.header or not cell.text for cell in row)
            and _starts_header(row, head)
        ):
            head = [*head, row] if in_head else [row]
            in_head = True
        else:
            in_head = False
            label = f"{group} – " if group else ""
            texts = (label + row[0].text, *(cell.text for cell in row[1:]))
            lines.append(
                (label + _row_text(row, head), Layout(head=_column_names(head), cells=texts))
            )
    return lines


def pair(name: str, value: str) -> str:
    return f"{name.rstrip(': ：')}: {value}" if name and value else name or value


def _starts_header(row: _Row, head: list[_Row]) -> bool:
    """Further down a table, a lone bold cell is a row without values, not a new header."""
    return not head or sum(bool(cell.text) for cell in row) > 1


def _column_names(head: list[_Row]) -> tuple[str, ...]:
    """Each column's header, where several rows of them are read as one."""
    columns = zip_longest(*head, fillvalue=_EMPTY)
    return tuple(" ".join(dict.fromkeys(c.text for c in column if c.text)) for column in columns)


def _row_text(row: _Row, head: list[_Row]) -> str:
    labelled: dict[_Cell, list[str]] = {}
    for column, cell in enumerate(row):
        names = dict.fromkeys(above[column].text for above in head if column < len(above))
        if cell.text:
            labelled.setdefault(cell, []).append(" ".join(filter(None, names)))
    parts = [
        pair(" / ".join(dict.fromkeys(filter(None, names))), cell.text)
        for cell, names in labelled.items()
    ]
    first_names = next(iter(labelled.values()))
    if len(parts) > 1 and not any(first_names) and not head:
        return pair(parts[0], "; ".join(parts[1:]))
    return "; ".join(parts)


def _row_nodes(table: LexborNode) -> list[LexborNode]:
    parts = children(table, "thead", "tbody", "tfoot")
    return [row for part in parts for row in children(part, "tr")]


def _width(rows: list[LexborNode]) -> int:
    return max((len(children(row, "td", "th")) for row in rows), default=0)


def _grid(table: LexborNode) -> list[_Row]:
    """The rows, with a spanning cell repeated in every place that it covers."""
    rows = _row_nodes(table)
    grid: list[dict[int, _Cell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        in_thead = row.parent is not None and row.parent.tag == "thead"
        left = 0
        for node in children(row, "td", "th"):
            while left in grid[top]:
                left += 1
            text = text_line(node)
            # Editors without header cells leave authors to set the first row in bold.
            bold = top == 0 and text == " ".join(map(text_line, node.css("b, strong")))
            cell = _Cell(text, header=in_thead or bold or node.tag == "th")
            for covered in grid[top : top + _span(node, "rowspan")]:
                covered.update(dict.fromkeys(range(left, left + _span(node, "colspan")), cell))
    return [[row.get(column, _EMPTY) for column in range(max(row) + 1)] for row in grid if row]


def _span(cell: LexborNode, name: str) -> int:
    value = attribute(cell, name)
    return min(int(value) or _MAX_SPAN, _MAX_SPAN) if value.isdecimal() else 1
