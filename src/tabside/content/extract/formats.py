"""Picks the reader for a file."""

from dataclasses import replace

from tabside.content.extract import html, markdown, pdf, plain, word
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
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
# Files that a browser downloads or shows in a viewer, where no script runs and no text is found.
BINARY = (".pdf", ".docx")
# Document types that cannot be read. They are reported as skipped, not silently ignored.
UNSUPPORTED = {".doc", ".odt", ".rtf", ".xls", ".xlsx", ".ppt", ".pptx", ".epub", ".rst"}


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def extract(
    data: bytes,
    content_type: str,
    selector: str | None = None,
    file_context: FileContext | None = None,
) -> Page:
    """`content_type` is one of the types in `SUFFIXES`, perhaps with a charset."""
    file_context = file_context or FileContext(is_mdx=media_type(content_type) == "text/mdx")
    try:
        match media_type(content_type):
            case "application/pdf":
                return pdf.extract(data)
            case kind if kind == SUFFIXES[".docx"]:
                return word.extract(data)
            case "text/markdown" | "text/mdx":
                return markdown.extract(data, file_context)
            case "text/plain":
                return plain.extract(decode_text(data, content_type))
            case _:
                return _extract_html(decode(data, content_type), selector, file_context)
    except RecursionError:
        raise UnreadableError("markup nested too deeply") from None
    except (ValueError, LookupError) as error:
        # A parser's failure on one file must not stop the sync.
        raise UnreadableError("cannot be parsed") from error


def has_front_matter(html: str) -> bool:
    """An HTML file with front matter is a site generator's source, not a built page."""
    return html.lstrip().startswith(("---", "+++"))


def _extract_html(text: str, selector: str | None, file_context: FileContext) -> Page:
    if not has_front_matter(text):
        return html.extract(text, selector)
    metadata, body = markdown.split(text.replace("\r\n", "\n").replace("\0", ""), file_context)
    if reason := metadata.unpublished_reason(file_context.hide_future_dates):
        return Page(skip=reason)
    page = html.extract(expand(body, metadata, file_context)[0], selector)
    return replace(page, title=page.title or metadata.text("title"))
