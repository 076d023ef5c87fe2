"""Uploads, withdraws and removes pages and sources. Each returns notices for the owner."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from tabside.answers.context import SiteContext
from tabside.answers.refresh import refresh
from tabside.content.extract import formats
from tabside.content.extract.page import UnreadableError, tidy
from tabside.content.sources.documents import DocumentBuilder
from tabside.errors import TabsideError
from tabside.store.pages import PageEntry
from tabside.store.sources import ContentSource
from tabside.text.document import Document


def upload_files(context: SiteContext, files: Sequence[tuple[str, bytes]]) -> list[str]:
    """Saves nothing if any file is unreadable. A file replaces an earlier one of the same name."""
    documents = [_read_upload(name, content) for name, content in files]
    for document, (_, content) in zip(documents, files, strict=True):
        context.store.uploads.save(context.site, document, content)
    unread = [
        f"Page {number} of {document.url} is a scan without text, and was not read."
        for document in documents
        for number in document.scanned
    ]
    return unread + refresh(context)


def _read_upload(name: str, content: bytes) -> Document:
    name = tidy(PurePosixPath(name.replace("\\", "/")).name)
    if not (kind := formats.SUFFIXES.get(PurePosixPath(name).suffix.lower())):
        raise TabsideError(f"Cannot read {name}: upload HTML, Markdown, text, PDF or Word (.docx)")
    if len(content) > formats.MAX_BYTES:
        raise TabsideError(f"Cannot read {name}: it is over {formats.MAX_BYTES // 10**6} MB")
    try:
        document = DocumentBuilder().make(name, formats.extract(content, kind))
    except UnreadableError as error:
        raise TabsideError(f"Cannot read {name}: {error}") from None
    if not isinstance(document, Document):
        raise TabsideError(f"Cannot index {name}: {document.reason}")
    return document


def remove_upload(context: SiteContext, page: PageEntry) -> list[str]:
    if page.source.kind != "uploads":
        raise TabsideError("A sync would bring this page back. Withdraw it instead")
    context.store.pages.remove(page.source, [page.version])
    return refresh(context)


def remove_source(context: SiteContext, source: ContentSource) -> list[str]:
    with context.store.sole_indexer(context.site):
        context.store.sites.remove_source(source)
    return refresh(context)


def set_published(context: SiteContext, page: PageEntry, published: bool) -> list[str]:
    context.store.pages.set_published(page.source, page.path, published)
    return refresh(context)
