"""Finds paragraphs, lists and headings in text that has only lines."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from tabside.content.extract.outline import Outline
from tabside.content.extract.page import Page, UnreadableError, tidy
from tabside.text.document import Block

_BULLET = re.compile(r"(?:[-*+–]|\d{1,2}[.)]) |[•◦▪●‣\uf0b7] ?")
_UNDERLINED = re.compile(r"^(\S.*)\n([=~-])\2{2,}[^\S\n]*$", re.MULTILINE)
_LABELLED = re.compile(r"[^\s:]+(?: [^\s:]+)?: ")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_MIN_WRAP_WIDTH, _MAX_WRAP_WIDTH = 45, 160


def extract(text: str) -> Page:
    if len(re.findall("[\x01-\x08\x0e-\x1a]", text)) > len(text) / 50:
        raise UnreadableError("not a text file")
    outline = Outline()
    start, *rest = _UNDERLINED.split(text)
    title = tidy(rest[0]) if rest and not start.strip() else ""
    for block in blocks(start.splitlines()):
        outline.add(block)
    for heading, rule, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        outline.heading("=-~".index(rule) + 1, tidy(heading))
        for block in blocks(body.splitlines()):
            outline.add(block)
    return Page(title, sections=outline.sections(title))


def blocks(lines: list[str]) -> Iterator[Block]:
    """Paragraphs and lists, with the lines that were only wrapped joined again."""
    lines = [tidy(line) for line in lines]
    for has_words, group in groupby(lines, key=lambda line: any(map(str.isalnum, line))):
        if not has_words:
            continue
        for is_list, run in groupby(_unwrap(list(group)), key=lambda it: bool(_BULLET.match(it))):
            if is_list:
                yield Block("list", tuple(_BULLET.sub("", item, count=1) for item in run))
                continue
            # Short lines belong together, as in an address. Long ones are paragraphs.
            for short, texts in groupby(run, key=lambda it: len(it) < 80):
                if short:
                    yield Block("paragraph", tuple(texts))
                else:
                    yield from (Block("paragraph", (text,)) for text in texts)


def _unwrap(lines: list[str]) -> list[str]:
    width = sorted(map(_display_width, lines))[len(lines) * 9 // 10]
    joined = lines[:1]
    for before, line in pairwise(lines):
        if not _continues(before, line, width):
            joined.append(line)
        elif re.search(r"[^\W\d]-$", before) and line[0].islower():
            joined[-1] = joined[-1][:-1] + line
        else:
            joined[-1] += line if _UNSPACED.match(line) else f" {line}"
    return joined


def _continues(before: str, line: str, width: int) -> bool:
    if _BULLET.match(line) or (_LABELLED.match(line) and not line[0].islower()):
        return False
    if (
        line[0].islower()
        and _display_width(before) > _MIN_WRAP_WIDTH / 2
        and before[-1] not in ".!?"
    ):
        return True
    # A line that had no room for the next word was wrapped.
    needed = _display_width(before) + len(line.partition(" ")[0][:15])
    return _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH and needed >= 0.9 * width


def _display_width(line: str) -> int:
    return len(line) + len(_UNSPACED.findall(line))
