"""Reads a PDF's text, page by page."""

import re
import unicodedata
from collections import Counter
from contextlib import closing
from itertools import groupby
from threading import Lock

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from tabside.text.document import Section
from tabside.text.extract import plain
from tabside.text.extract.page import Page, UnreadableError, tidy

_PDFIUM = Lock()  # The library is not thread-safe.
_LEADER = re.compile(r" ?(?:\. ?){5,}")
_NUMBERING = re.compile(r"^(?:[A-Z]|\d+)(?:\.\d+)*\.? ")
# What programs put in a title that the author left alone.
_NO_TITLE = re.compile(r"^untitled|^microsoft \w+ - |\.(?:docx?|odt|pdf|indd|dvi)$", re.IGNORECASE)


def extract(data: bytes) -> Page:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            title = tidy(document.get_metadata_value("Title"))
            bookmarks = {_bare(tidy(mark.get_title())) for mark in document.get_toc()}
            pages = [_lines(page) for page in document]
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            return Page(skip="password-protected PDF")
        raise UnreadableError("damaged PDF") from None
    if not any(pages):
        return Page(skip="scanned PDF without text")
    sections = []
    headings: tuple[str, ...] = ()
    for number, lines in enumerate(_without_running_lines(pages), start=1):
        for is_heading, group in groupby(lines, key=lambda line: _bare(line) in bookmarks):
            if is_heading:
                headings = tuple(line for line in group if line != title)
            elif blocks := tuple(plain.blocks(list(group))):
                sections.append(Section(headings, f"page={number}", blocks))
    return Page("" if _NO_TITLE.search(title) else title, sections=tuple(sections))


def _lines(page: pdfium.PdfPage) -> list[str]:
    with closing(page), closing(page.get_textpage()) as layer:
        # PDFium marks a hyphen that only split a word, and has already joined the halves.
        text = re.sub("[\x02\ufffe]", "", layer.get_text_range())
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    lines = [line for line in map(tidy, text.splitlines()) if line]
    return [] if _is_contents(lines) else [_LEADER.sub(": ", line) for line in lines]


def _is_contents(lines: list[str]) -> bool:
    """Dots lead to page numbers that only rise. In a price list they lead to anything."""
    ends = [_LEADER.split(line)[-1] for line in lines if _LEADER.search(line)]
    numbers = [int(end) for end in ends if end.isdecimal()]
    return len(numbers) > max(7, len(lines) / 3) and numbers == sorted(numbers)


def _bare(heading: str) -> str:
    return _NUMBERING.sub("", heading)


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Drop page numbers, and all but the first copy of a header or footer that repeats."""
    repeats = Counter(line for lines in pages for line in {*lines[:1], *lines[-1:]})
    seen: set[str] = set()
    for lines in pages:
        for edge in (0, -1):
            if not lines:
                break
            line = lines[edge]
            numbering = re.fullmatch(r"(?:\w+ )?\d{1,4}(?: ?(?:/|of|de|von) ?\d+)?", line)
            is_number = numbering and (line.isdigit() or re.match(r"(?i)p[aá]g|seite|\d", line))
            if (is_number and len(pages) > 1) or (line in seen and repeats[line] >= 3):
                del lines[edge]
            seen.add(line)
    return pages
