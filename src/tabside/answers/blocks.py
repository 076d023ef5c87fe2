"""A quote as data that a page can draw, and as plain text.

Mirrored in web/src/answers/blocks.ts.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from tabside.answers.candidates import Line
from tabside.text.passage import BULLET


class Span(BaseModel):
    text: str
    marked: bool = Field(description="Whether it is the decisive part")


class Item(BaseModel):
    spans: list[Span]
    depth: int
    number: int | None


class _Block(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    source: int = Field(description="The place of its source in `sources`")


class Paragraph(_Block):
    kind: Literal["paragraph"] = "paragraph"
    spans: list[Span]


class List(_Block):
    kind: Literal["list"] = "list"
    items: list[Item]


class Code(_Block):
    kind: Literal["code"] = "code"
    text: str
    language: str
    marked: bool


class Table(_Block):
    kind: Literal["table"] = "table"
    head: list[str]
    rows: list[list[Span]]


QuoteBlock = Annotated[Paragraph | List | Code | Table, Field(discriminator="kind")]


def blocks(lines: Sequence[Line], marked: Line | None, value: str, source: int) -> list[QuoteBlock]:
    """`value` is the part of the marked line that decides, which picks the cell of a row."""
    result: list[QuoteBlock] = []
    for _, members in groupby(lines, key=lambda line: (line.block, line.layout.head)):
        group = list(members)
        layout = group[0].layout
        match group[0].kind:
            case "code":
                text = "".join(line.text for line in group).rstrip()
                chosen = any(line is marked for line in group)
                result.append(
                    Code(source=source, text=text, language=layout.language, marked=chosen)
                )
            case "table":
                rows = [_cells(line, value if line is marked else None) for line in group]
                result.append(Table(source=source, head=[*layout.head], rows=rows))
            case "list":
                result.append(List(source=source, items=[_item(i, marked) for i in _items(group)]))
            case _:
                result.append(Paragraph(source=source, spans=_spans(group, marked)))
    return result


def plain_text(lines: Sequence[Line]) -> str:
    """A row keeps its headers beside its values, so that it can be read without columns."""
    text = ""
    for line in lines:
        if line.kind == "list" and line.text.startswith(BULLET):
            number = line.layout.number
            text += "  " * line.layout.depth + (BULLET if number is None else f"{number}. ")
            text += line.text.removeprefix(BULLET)
        else:
            text += line.text
    return text.rstrip()


def _spans(lines: list[Line], marked: Line | None) -> list[Span]:
    spans = [Span(text=line.text, marked=line is marked) for line in lines]
    spans[-1].text = spans[-1].text.rstrip()
    return spans


def _items(lines: list[Line]) -> list[list[Line]]:
    items: list[list[Line]] = []
    for line in lines:
        if not items or line.text.startswith(BULLET):
            items.append([])
        items[-1].append(line)
    return items


def _item(lines: list[Line], marked: Line | None) -> Item:
    spans = _spans(lines, marked)
    spans[0].text = spans[0].text.removeprefix(BULLET)
    return Item(spans=spans, depth=lines[0].layout.depth, number=lines[0].layout.number)


def _cells(line: Line, value: str | None) -> list[Span]:
    cells, head = line.layout.cells or (line.text.strip(),), line.layout.head

    def fit(column: int) -> tuple[bool, int]:
        """Ranks a column. `value` is "header: cell", or part of a cell with semicolons."""
        cell, name = cells[column], "".join(head[column : column + 1]).rstrip(": ：")
        matches = bool(value and cell and (value.endswith(cell) or value in f"{name}: {cell}"))
        return matches, matches * (len(cell) + len(name) * f"{value}".startswith(name))

    decisive = max(range(len(cells)), key=fit) if value is not None else None
    return [Span(text=cell, marked=column == decisive) for column, cell in enumerate(cells)]
