"""Chooses the lines of a passage that a reader needs, as many as there is room for.

Mirrored in web/src/answers/excerpt.ts.
"""

from collections.abc import Sequence

from tabside.answers.candidates import Line

# Lines are added, with their context, until they cover this share of the judge's weight.
_WEIGHT_TO_COVER = 0.95
_WHOLE_TABLE_ROWS = 6
# A paragraph as short as this is a label or a lead, and says little without the next block.
_LEAD_CHARACTERS = 60


def excerpt(lines: Sequence[Line], weights: Sequence[float], room: int, whole: bool) -> list[int]:
    """The indices of the lines to show in `room` characters. `whole` takes all that fit."""
    by_weight = sorted(range(len(lines)), key=lambda at: -weights[at])
    needed, covered = [], 0.0
    for at in by_weight:
        if covered < _WEIGHT_TO_COVER:
            needed.append(at)
            covered += weights[at]
    skipped = {at for at, line in enumerate(lines) if line.kind == "heading"}
    if not whole:
        skipped |= {at for at in range(len(lines)) if _is_long_table_row(lines, at)} - {*needed}
    ranges = [_context_range(lines, at) for at in needed] + [(0, len(lines) - 1)] * whole

    first = last = by_weight[0]
    room -= line_size(lines[first])
    for start, end in ranges:
        while (
            last < end and (cost := line_size(lines[last + 1]) * (last + 1 not in skipped)) <= room
        ):
            last, room = last + 1, room - cost
        while (
            first > start
            and (cost := line_size(lines[first - 1]) * (first - 1 not in skipped)) <= room
        ):
            first, room = first - 1, room - cost
    return [at for at in range(first, last + 1) if at not in skipped]


def line_size(line: Line) -> int:
    """An upper bound on the line's length as plain text, with a list item's indent and number."""
    return len(line.text) + 1 + (2 * line.layout.depth + 3 if line.kind == "list" else 0)


def _block_range(lines: Sequence[Line], at: int) -> tuple[int, int]:
    indices = [index for index, line in enumerate(lines) if line.block == lines[at].block]
    return indices[0], indices[-1]


def _is_long_table_row(lines: Sequence[Line], at: int) -> bool:
    first, last = _block_range(lines, at)
    return lines[at].kind == "table" and last - first >= _WHOLE_TABLE_ROWS


def _context_range(lines: Sequence[Line], at: int) -> tuple[int, int]:
    """The range of the line's block, plus its lead-in, what it introduces and adjacent steps."""
    first, last = _block_range(lines, at)
    steps = [index for index, line in enumerate(lines) if line.layout.number]
    if steps and steps[0] - 1 <= last and first <= steps[-1] + 1:
        first, last = min(first, steps[0]), max(last, steps[-1])
    if first and lines[first].kind != "paragraph" and lines[first - 1].kind != "table":
        first = _block_range(lines, first - 1)[0]
    while last + 1 < len(lines) and (
        lines[last + 1].kind != "paragraph" or _introduces_next(lines, last)
    ):
        last = _block_range(lines, last + 1)[1]
    return first, last


def _introduces_next(lines: Sequence[Line], at: int) -> bool:
    first, last = _block_range(lines, at)
    text = "".join(line.text for line in lines[first : last + 1]).strip()
    open_ended = text.endswith((":", "：", "?", "？"))
    return lines[at].kind == "paragraph" and (open_ended or len(text) < _LEAD_CHARACTERS)
