"""Finds columns and tables in a PDF page's lines, from the gaps between their words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import mean

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from tabside.content.extract.page import tidy
from tabside.content.extract.tables import pair
from tabside.text.document import Layout

# A gap of this many line heights is more than a space, even in justified text.
_GAP = 1.1
# Cells of this many words, on average, are lines of running text.
_PROSE_WORDS = 4
_MARKER = re.compile(r"\W|\w{1,2}[.)]|\d+(?:\.\d+)+")

PdfLine = str | tuple[str, Layout]
"""Text, or a table's row."""


@dataclass
class _TextBox:
    text: str
    left: float
    right: float


def lines(layer: pdfium.PdfTextPage) -> list[PdfLine]:
    """The page's lines in reading order."""
    result: list[PdfLine] = []
    for split, group in groupby(_mark_column_rows(_rows(layer)), key=lambda row: row[0]):
        rows = [cells for _, cells in group]
        columns = _columns(rows) if split and len(rows) > 1 else []
        if len(columns) < 2:
            result += [" ".join(cell.text for cell in row) for row in rows]
            continue
        grid = [[_within(row, column) for column in columns] for row in rows]
        texts = [[text for text in column if text] for column in zip(*grid, strict=True)]
        if all(_is_prose(column) for column in texts):
            result += [text for column in texts for text in _sentences(column)]
        else:
            result += _table(grid)
    return result


def _rows(layer: pdfium.PdfTextPage) -> Iterator[list[_TextBox]]:
    codes = (pdfium.raw.FPDFText_GetUnicode(layer, at) for at in range(layer.count_chars()))
    text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
    for line in re.finditer(r"[^\r\n]+", text):
        cells: list[_TextBox] = []
        for word in re.finditer(r"\S+", line[0]):
            first, last = (line.start() + at for at in (word.start(), word.end() - 1))
            left, bottom, _, top = layer.get_charbox(first, loose=True)
            right = layer.get_charbox(last, loose=True)[2]
            is_near = cells and left - cells[-1].right < _GAP * (top - bottom)
            if is_near or (len(cells) == 1 and _MARKER.fullmatch(cells[0].text)):
                cells[-1].text += f" {word[0]}"
                cells[-1].right = max(right, cells[-1].right)
            else:
                cells.append(_TextBox(word[0], left, right))
        for cell in cells:
            cell.text = _clean(cell.text)
        if kept := [cell for cell in cells if cell.text]:
            yield kept


def _clean(text: str) -> str:
    # PDFium marks a hyphen that only split a word, and has already joined the halves.
    text = re.sub("[\0\x02\ufffe]", "", text)
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return tidy(text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _mark_column_rows(rows: Iterator[list[_TextBox]]) -> Iterator[tuple[bool, list[_TextBox]]]:
    """Whether each row is in columns, with the row. A single cell is, if it fits one column."""
    above: list[_TextBox] = []
    waiting: list[list[_TextBox]] = []
    for row in rows:
        cell = row[0]
        if len(row) > 1:
            yield from ((True, each) for each in [*waiting, row])
            above, waiting = row, []
        elif above and cell.left > above[0].right and not waiting:
            yield True, row
        elif above and cell.right < above[1].left and not waiting:
            waiting = [row]
        else:
            yield from ((False, each) for each in [*waiting, row])
            above, waiting = [], []
    yield from ((False, each) for each in waiting)


def _columns(rows: list[list[_TextBox]]) -> list[_TextBox]:
    """The stretches across the page that the cells cover, with empty gutters between."""
    columns: list[_TextBox] = []
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.left):
        if columns and cell.left <= columns[-1].right:
            columns[-1].right = max(columns[-1].right, cell.right)
        else:
            columns.append(_TextBox("", cell.left, cell.right))
    return columns


def _within(row: list[_TextBox], column: _TextBox) -> str:
    return " ".join(cell.text for cell in row if column.left <= cell.left <= column.right)


def _is_prose(column: list[str]) -> bool:
    runs_on = sum(text[0].islower() for text in column[1:])
    return mean(len(text.split()) for text in column) >= _PROSE_WORDS and 3 * runs_on >= len(column)


def _sentences(column: list[str]) -> list[str]:
    """Joins wrapped lines by punctuation, since line length tells nothing in a narrow column."""
    text = re.sub(r"(?<=[^\W\d])-\n(?=[a-z])", "", "\n".join(column))
    return re.sub(r"(?<![.!?:])\n", " ", text).splitlines()


def _table(grid: list[list[str]]) -> Iterator[tuple[str, Layout]]:
    rows = grid[:1]
    for row in grid[1:]:
        filled = [text for text in row if text]
        if len(filled) == 1 and (not row[0] or row[0][0].islower()):
            # A cell has wrapped onto another line.
            rows[-1] = [f"{old} {new}".strip() for old, new in zip(rows[-1], row, strict=True)]
        else:
            rows.append(row)
    # "Monday  9–5" has no header, and a header seldom starts with a figure.
    figures = any(re.match(r"\W?\d", text) for text in rows[0][1:]) and bool(rows[0][0])
    head = () if figures or len(rows[0]) == 2 or len(rows) == 1 else tuple(rows.pop(0))
    for row in rows:
        if head:
            text = "; ".join(pair(name, cell) for name, cell in zip(head, row, strict=True) if cell)
        else:
            text = pair(row[0], "; ".join(filter(None, row[1:])))
        yield text, Layout(head=head, cells=tuple(row))
