"""Picks the reader for a file."""

from tabside.text.extract import html
from tabside.text.extract.charset import decode
from tabside.text.extract.page import Page

SUFFIXES = {".html": "text/html", ".htm": "text/html", ".xhtml": "text/html"}


def extract(data: bytes, content_type: str, selector: str | None = None) -> Page:
    return html.extract(decode(data, content_type), selector)
