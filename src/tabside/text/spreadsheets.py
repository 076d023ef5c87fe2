"""CSV as spreadsheets save it, and as they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class RowError(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")


def write_table(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if _FORMULA.match(str(cell)) else cell for cell in row] for row in rows
    )
    # Without the byte-order mark, Excel takes it for its own legacy charset.
    return text.getvalue().encode("utf-8-sig")


def read_table(text: str, headings: Mapping[str, str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and filled cells. `headings` gives the column that each heading means."""

    def columns_of(cells: list[str]) -> list[str]:
        plain = (" ".join(cell.lower().replace("_", " ").strip("*:").split()) for cell in cells)
        return [headings.get(heading, "") for heading in plain]

    # The header is the row that names the most columns. Titles may stand above it.
    headers = []
    for delimiter in ",;\t":
        rows = list(_cells(text, delimiter, strict=False))
        widest = max((len(cells) for _, cells in rows), default=0)
        for line, cells in rows:
            if "question" in (columns := columns_of(cells)):
                # A lone column shows no delimiter, so prefer one that splits no question.
                score = (sum(map(bool, columns)), len(columns), -widest, -line)
                headers.append((score, (delimiter, line, columns)))
    if not headers:
        raise RowError(1, 'there is no header with a column named "question"')
    delimiter, header_line, columns = max(headers, key=lambda candidate: candidate[0])[1]
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise RowError(header_line, f"two columns hold the {repeated[0]}")

    for line, cells in _cells(text, delimiter, strict=True):
        blank = not any(cells) or cells == ["```"]
        if line <= header_line or blank or columns_of(cells) == columns:
            continue
        if any(cells[len(columns) :]):
            raise RowError(line, f"too many cells. Put text that has {delimiter!r} in quotes")
        yield (
            line,
            {name: cell for name, cell in zip(columns, cells, strict=False) if name and cell},
        )


def _cells(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line where it starts."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            plain = (cell.strip() for cell in cells)
            yield line, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in plain]
            line = reader.line_num + 1
    except csv.Error as error:
        raise RowError(line, f"check this row's quotation marks ({error})") from None
