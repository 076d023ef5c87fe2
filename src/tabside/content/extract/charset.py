"""Bytes to text."""

import re

from w3lib.encoding import html_to_unicode


def decode(data: bytes, content_type: str = "") -> str:
    """As a browser does it: by byte-order mark, HTTP charset, meta tag, then the bytes alone."""
    return html_to_unicode(content_type, data)[1]


def decode_text(data: bytes, content_type: str = "") -> str:
    """The same, with every kind of line ending made a newline and no padding NULs."""
    return re.sub(r"\r+\n|\r", "\n", decode(data, content_type)).replace("\x00", "")
