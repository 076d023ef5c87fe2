"""Bytes to text."""

from w3lib.encoding import html_to_unicode


def decode(data: bytes, content_type: str = "") -> str:
    """Honours a byte-order mark, then the HTTP charset, then a meta tag; otherwise UTF-8."""
    return html_to_unicode(content_type, data, default_encoding="utf-8")[1]
