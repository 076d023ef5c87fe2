"""The indexing steps for stored pages: extract uploads again, split into passages, embed."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from tabside.content.chunk import chunk
from tabside.content.extract import formats
from tabside.content.extract.page import UnreadableError
from tabside.content.sources.documents import DocumentBuilder
from tabside.models.encoders import Embedder
from tabside.store.forms import PageForm
from tabside.store.indexes import Index, StaleBatchError
from tabside.store.pages import PageVersion, content_hash
from tabside.store.sites import Site
from tabside.store.sources import ContentSource
from tabside.store.store import Store
from tabside.text.document import Block, Document, Section
from tabside.text.passage import Passage

_MAX_OPTIONS_LISTED = 12


def read_uploads_again(store: Store, site: Site, source: ContentSource) -> None:
    """Extracts uploads again, since extraction may have improved. A failure keeps the old text."""
    for name, earlier in store.pages.versions(site, source.location).items():
        content = store.uploads.content(source, name) or b""
        with suppress(UnreadableError):
            page = formats.extract(content, formats.SUFFIXES[PurePosixPath(name).suffix.lower()])
            document = DocumentBuilder().make(name, page)
            if isinstance(document, Document) and content_hash(document) != earlier.hash:
                store.pages.save(source, document, earlier)


def split(store: Store, index: Index, page: PageVersion, embedder: Embedder) -> None:
    """Stores the page's passages. If the page changes meanwhile, that change indexes it instead."""
    if not (document := store.pages.document(page)):
        return
    by_form: dict[int | None, list[Passage]] = {None: chunk(document, embedder)}
    for page_form in store.forms.on_page(page.id):
        described = Document(document.url, document.title, document.lang, (_describe(page_form),))
        by_form[page_form.id] = chunk(described, embedder)
    with suppress(StaleBatchError):
        store.passages.replace(index, page, document.lang, by_form)


def _describe(page_form: PageForm) -> Section:
    fields = [
        ": ".join(
            filter(
                None, (field.label, ", ".join(t for _, t in field.options[:_MAX_OPTIONS_LISTED]))
            )
        )
        for field in page_form.form.fields
    ]
    purpose = Block("paragraph", (page_form.purpose.rstrip(".:") + ":",))
    blocks = (purpose, Block("list", tuple(fields)))
    return Section((page_form.form.heading or page_form.purpose,), page_form.form.anchor, blocks)


def embed(store: Store, index: Index, passages: Sequence[int], embedder: Embedder) -> int:
    """Returns how many texts it embedded."""
    if texts := store.vectors.texts(passages):
        batch = embedder.embed_passages(list(texts.values()))
        store.vectors.add(index, embedder.artifact.id, dict(zip(texts, batch, strict=True)))
    return len(texts)
