"""Reads a file of questions, as JSON Lines or as a spreadsheet saves it, into numbered rows."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from w3lib.encoding import read_bom

from tabside.errors import TabsideError
from tabside.text.spreadsheets import RowError, read_table

NumberedRows = Iterator[tuple[int, dict[str, Any]]]

_LISTS = ("answers", "rejects", "pages")
_FIELDS = ("id", "question", "kind", "type", "lang", "history", "reference", "reply_lang")
_HEADINGS = {name.replace("_", " "): name for name in (*_FIELDS, *_LISTS)}
_HEADINGS |= {name.removesuffix("s"): name for name in _LISTS}
_HEADINGS |= {"questions": "question", "language": "lang", "expected answer": "answers"}


def read_rows(path: Path) -> NumberedRows:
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


def _json_rows(text: str) -> NumberedRows:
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


def _table_rows(text: str) -> NumberedRows:
    for line, cells in read_table(text, _HEADINGS):
        yield line, {column: _value(line, column, cell) for column, cell in cells.items()}


def _value(line: int, column: str, cell: str) -> Any:
    if column in _LISTS:
        return [part.strip() for part in cell.split("|") if part.strip()]
    return _json(line, cell) if column == "history" else cell
