"""Picks the reader for a file."""

from dataclasses import replace

from tabside.content.extract import html, markdown, pdf, plain
from tabside.content.extract.charset import decode, decode_text
from tabside.content.extract.generators.expand import expand
from tabside.content.extract.generators.source_file import FileContext
from tabside.content.extract.page import Page, UnreadableError

MAX_BYTES = 50_000_000
SUFFIXES = {
    **dict.fromkeys((".html", ".htm"), "text/html"),
    **dict.fromkeys((".md", ".markdown"), "text/markdown"),
    ".mdx": "text/mdx",
    ".xhtml": "application/xhtml+xml",
    ".txt": "text/plain",
    ".pdf": "application/pdf",
}
# Documents that an owner might expect to be read, and so is told about.
UNSUPPORTED = {".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ppt", ".pptx", ".epub", ".rst"}


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def extract(
    data: bytes, content_type: str, selector: str | None = None, place: FileContext | None = None
) -> Page:
    """`content_type` is one of the types in `SUFFIXES`, perhaps with a charset."""
    place = place or FileContext(is_mdx=media_type(content_type) == "text/mdx")
    try:
        match media_type(content_type):
            case "application/pdf":
                return pdf.extract(data)
            case "text/markdown" | "text/mdx":
                return markdown.extract(data, place)
            case "text/plain":
                return plain.extract(decode_text(data, content_type))
            case _:
                return _extract_html(decode(data, content_type), selector, place)
    except RecursionError:
        raise UnreadableError("markup nested too deeply") from None
    except (ValueError, LookupError) as error:
        # Whatever a parser makes of one odd file, the other files must still be read.
        raise UnreadableError("cannot be parsed") from error


def has_front_matter(html: str) -> bool:
    """Whether it is a generator's source."""
    return html.lstrip().startswith(("---", "+++"))


def _extract_html(text: str, selector: str | None, place: FileContext) -> Page:
    if not has_front_matter(text):
        return html.extract(text, selector)
    settings, body = markdown.split(text.replace("\r\n", "\n").replace("\0", ""), place)
    if reason := settings.unpublished(place.date_delays):
        return Page(skip=reason)
    page = html.extract(expand(body, settings, place)[0], selector)
    return replace(page, title=page.title or settings.text("title"))
