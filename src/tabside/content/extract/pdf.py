"""Reads a PDF's text, page by page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from threading import Lock

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from tabside.content.extract import pdf_layout, plain
from tabside.content.extract.page import Page, UnreadableError, tidy
from tabside.content.extract.pdf_layout import PdfLine
from tabside.text.document import Block, Section

_PDFIUM = Lock()  # The library is not thread-safe.
_DOT_LEADER = re.compile(r" ?(?:\. ?){5,}")
_NUMBERING = re.compile(r"^(?:[A-Z]|\d+)(?:\.\d+)*\.? ")
# A scan may carry a stamp or a page number as text.
_MAX_SCAN_CHARACTERS = 20
# Default titles that programs fill in.
_NO_TITLE = re.compile(r"^untitled|^microsoft \w+ - |\.(?:docx?|odt|pdf|indd|dvi)$", re.IGNORECASE)


def extract(data: bytes) -> Page:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            title = tidy(document.get_metadata_value("Title"))
            bookmarks = {_without_numbering(tidy(mark.get_title())) for mark in document.get_toc()}
            read = [_read(page) for page in document]
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            return Page(skip="password-protected PDF")
        raise UnreadableError("damaged PDF") from None
    pages = [lines for lines, _ in read]
    if not any(pages):
        return Page(skip="scanned PDF without text")
    sections = []
    headings: tuple[str, ...] = ()
    for number, lines in enumerate(_without_headers_and_footers(pages), start=1):
        for is_heading, group in groupby(
            lines, key=lambda line: _without_numbering(_text(line)) in bookmarks
        ):
            if is_heading:
                headings = tuple(_text(line) for line in group if line != title)
            elif blocks := tuple(_blocks(group)):
                sections.append(Section(headings, f"page={number}", blocks))
    scanned = tuple(number for number, (_, is_scan) in enumerate(read, 1) if is_scan)
    return Page("" if _NO_TITLE.search(title) else title, sections=tuple(sections), scanned=scanned)


def _read(page: pdfium.PdfPage) -> tuple[list[PdfLine], bool]:
    """Its lines, and whether it is a picture of text."""
    with closing(page), closing(page.get_textpage()) as layer:
        lines = pdf_layout.lines(layer)
        pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        is_scan = layer.count_chars() < _MAX_SCAN_CHARACTERS and any(True for _ in pictures)
    if _is_table_of_contents([*map(_text, lines)]):
        return [], False
    return [_DOT_LEADER.sub(": ", it) if isinstance(it, str) else it for it in lines], is_scan


def _text(line: PdfLine) -> str:
    return line if isinstance(line, str) else line[0]


def _blocks(lines: Iterable[PdfLine]) -> Iterator[Block]:
    for _, group in groupby(lines, key=type):
        run = list(group)
        if rows := [line for line in run if not isinstance(line, str)]:
            yield Block("table", *zip(*rows, strict=True))
        else:
            yield from plain.blocks([*map(_text, run)])


def _is_table_of_contents(lines: list[str]) -> bool:
    """A table of contents has dot leaders to rising numbers.

    A price list's numbers are unsorted.
    """
    ends = [_DOT_LEADER.split(line)[-1] for line in lines if _DOT_LEADER.search(line)]
    numbers = [int(end) for end in ends if end.isdecimal()]
    return len(numbers) > max(7, len(lines) / 3) and numbers == sorted(numbers)


def _without_numbering(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def _without_headers_and_footers(pages: list[list[PdfLine]]) -> list[list[PdfLine]]:
    """Drop page numbers, and all but the first copy of a header or footer that repeats."""
    repeats = Counter(_text(line) for lines in pages for line in {*lines[:1], *lines[-1:]})
    seen: set[str] = set()
    for lines in pages:
        for edge in (0, -1):
            if not lines:
                break
            line = _text(lines[edge])
            numbering = re.fullmatch(r"(?:\w+ )?\d{1,4}(?: ?(?:/|of|de|von) ?\d+)?", line)
            is_number = numbering and (line.isdigit() or re.match(r"(?i)p[aá]g|seite|\d", line))
            if (is_number and len(pages) > 1) or (line in seen and repeats[line] >= 3):
                del lines[edge]
            seen.add(line)
    return pages
