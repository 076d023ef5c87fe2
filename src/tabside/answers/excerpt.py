"""Chooses the lines of a passage that a reader needs, as many as there is room for."""

from collections.abc import Sequence

from tabside.answers.candidates import Line

# Lines are added, with what belongs to them, until they hold this much of the judge's weight.
_WEIGHT = 0.8
_WHOLE_TABLE_ROWS = 6
# A paragraph as short as this is a label or a lead, and says little without the next block.
_LEAD_CHARACTERS = 60


def excerpt(lines: Sequence[Line], weights: Sequence[float], room: int, whole: bool) -> list[int]:
    """The places of the lines to show, in order. With `whole`, it takes all that fit."""
    by_weight = sorted(range(len(lines)), key=lambda at: -weights[at])
    needed, held = [], 0.0
    for at in by_weight:
        if held < _WEIGHT:
            needed.append(at)
            held += weights[at]
    skipped = {at for at, line in enumerate(lines) if line.kind == "heading"}
    if not whole:
        skipped |= {at for at in range(len(lines)) if _is_spare_row(lines, at)} - {*needed}
    aims = [_unit(lines, at) for at in needed] + [(0, len(lines) - 1)] * whole

    first = last = by_weight[0]
    room -= size(lines[first])
    for start, end in aims:
        while last < end and (cost := size(lines[last + 1]) * (last + 1 not in skipped)) <= room:
            last, room = last + 1, room - cost
        while (
            first > start and (cost := size(lines[first - 1]) * (first - 1 not in skipped)) <= room
        ):
            first, room = first - 1, room - cost
    return [at for at in range(first, last + 1) if at not in skipped]


def size(line: Line) -> int:
    """At least what the line takes as plain text, where an item is indented and numbered."""
    return len(line.text) + 1 + (2 * line.layout.depth + 3 if line.kind == "list" else 0)


def _block(lines: Sequence[Line], at: int) -> tuple[int, int]:
    places = [place for place, line in enumerate(lines) if line.block == lines[at].block]
    return places[0], places[-1]


def _is_spare_row(lines: Sequence[Line], at: int) -> bool:
    first, last = _block(lines, at)
    return lines[at].kind == "table" and last - first >= _WHOLE_TABLE_ROWS


def _unit(lines: Sequence[Line], at: int) -> tuple[int, int]:
    """The line's block with the lead before it and what it leads to, and all steps around it."""
    first, last = _block(lines, at)
    steps = [place for place, line in enumerate(lines) if line.layout.number]
    if steps and steps[0] - 1 <= last and first <= steps[-1] + 1:
        first, last = min(first, steps[0]), max(last, steps[-1])
    if first and lines[first].kind != "paragraph" and lines[first - 1].kind != "table":
        first = _block(lines, first - 1)[0]
    while last + 1 < len(lines) and (lines[last + 1].kind != "paragraph" or _leads(lines, last)):
        last = _block(lines, last + 1)[1]
    return first, last


def _leads(lines: Sequence[Line], at: int) -> bool:
    first, last = _block(lines, at)
    text = "".join(line.text for line in lines[first : last + 1]).strip()
    open_ended = text.endswith((":", "：", "?", "？"))
    return lines[at].kind == "paragraph" and (open_ended or len(text) < _LEAD_CHARACTERS)
