"""Reads a file of questions, as JSON Lines or as a spreadsheet saves it, into numbered rows."""

import csv
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from tabside.errors import TabsideError

Rows = Iterator[tuple[int, dict[str, Any]]]

_LISTS = ("answers", "rejects", "pages")
_HEADINGS = {name: name for name in ("id", "question", "kind", "type", "lang", "history", *_LISTS)}
_HEADINGS |= {name.removesuffix("s"): name for name in _LISTS}
_HEADINGS |= {"questions": "question", "language": "lang", "expected answer": "answers"}


class RowError(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")


def read_rows(path: Path) -> Rows:
    text = _read_text(path)
    if {".jsonl", ".json"} & set(path.suffixes) or text.lstrip().startswith("{"):
        return _json_rows(text)
    return _table_rows(text)


def _read_text(path: Path) -> str:
    try:
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return data.decode(read_bom(data)[0] or "utf-8").removeprefix("\ufeff")
    except (OSError, EOFError, zlib.error) as error:
        raise TabsideError(
            f"Cannot read {path}: {getattr(error, 'strerror', '') or error}"
        ) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RowError(line, "this is not UTF-8. Save the file as CSV UTF-8 or JSONL") from None


def _json_rows(text: str) -> Rows:
    for line, content in enumerate(io.StringIO(text, newline=None), 1):
        if content.strip():
            row = _json(line, content)
            if not isinstance(row, dict):
                raise RowError(line, 'each line must be an object such as {"question": "…"}')
            yield line, row


def _json(line: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise RowError(line, f"not valid JSON ({error.msg})") from None


def _table_rows(text: str) -> Rows:
    delimiter, header_line, columns = _find_header(text)
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise RowError(header_line, f"two columns hold the {repeated[0]}")
    for line, cells in _cells(text, delimiter, strict=True):
        if line <= header_line or not any(cells) or _columns(cells) == columns:
            continue
        if any(cells[len(columns) :]):
            raise RowError(line, f"too many cells. Put text that has {delimiter!r} in quotes")
        yield line, {n: _value(line, n, c) for n, c in zip(columns, cells, strict=False) if n and c}


def _value(line: int, column: str, cell: str) -> Any:
    if column in _LISTS:
        return [part.strip() for part in cell.split("|") if part.strip()]
    return _json(line, cell) if column == "history" else cell


def _find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter and the row that name the most columns. Titles may stand above it."""
    found = []
    for delimiter in ",;\t":
        rows = list(_cells(text, delimiter, strict=False))
        widest = max((len(cells) for _, cells in rows), default=0)
        for line, cells in rows:
            if "question" in (columns := _columns(cells)):
                # A lone column shows no delimiter, so prefer one that splits no question.
                merit = (sum(map(bool, columns)), len(columns), -widest, -line)
                found.append((merit, (delimiter, line, columns)))
    if not found:
        raise RowError(1, 'there is no header with a column named "question"')
    return max(found, key=lambda candidate: candidate[0])[1]


def _columns(cells: list[str]) -> list[str]:
    return [_HEADINGS.get(" ".join(cell.lower().replace("_", " ").split()), "") for cell in cells]


def _cells(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line where it starts."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise RowError(line, f"check this row's quotation marks ({error})") from None
