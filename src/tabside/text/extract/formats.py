"""Picks the reader for a file."""

from tabside.text.extract import html, markdown, pdf, plain
from tabside.text.extract.charset import decode, decode_text
from tabside.text.extract.page import Page, UnreadableError

MAX_BYTES = 50_000_000
SUFFIXES = {
    **dict.fromkeys((".html", ".htm"), "text/html"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "text/markdown"),
    ".xhtml": "application/xhtml+xml",
    ".txt": "text/plain",
    ".pdf": "application/pdf",
}
# Documents that an owner might expect to be read, and so is told about.
UNSUPPORTED = {".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ppt", ".pptx", ".epub", ".rst"}


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def extract(data: bytes, content_type: str, selector: str | None = None) -> Page:
    """`content_type` is one of the types in `SUFFIXES`, perhaps with a charset."""
    try:
        match media_type(content_type):
            case "application/pdf":
                return pdf.extract(data)
            case "text/markdown":
                return markdown.extract(data)
            case "text/plain":
                return plain.extract(decode_text(data, content_type))
            case _:
                return html.extract(decode(data, content_type), selector)
    except RecursionError:
        raise UnreadableError("markup nested too deeply") from None
    except (ValueError, LookupError) as error:
        # Whatever a parser makes of one odd file, the other files must still be read.
        raise UnreadableError("cannot be parsed") from error
