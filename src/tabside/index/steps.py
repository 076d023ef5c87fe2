"""The steps from what is stored to a searchable page."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from tabside.content.chunk import chunk
from tabside.content.extract import formats
from tabside.content.extract.page import UnreadableError
from tabside.content.sources.documents import DocumentBuilder
from tabside.models.encoders import Embedder
from tabside.store.forms import FoundForm
from tabside.store.indexes import Index, StaleBatchError
from tabside.store.pages import PageVersion, content_hash
from tabside.store.sites import ContentSource, Site
from tabside.store.store import Store
from tabside.text.document import Block, Document, Section
from tabside.text.passage import Passage

_OPTIONS_NAMED = 12


def read_uploads_again(store: Store, site: Site, source: ContentSource) -> None:
    """A later release may read more from the same file. One that it cannot read stays as it is."""
    for name, earlier in store.pages.versions(site, source.location).items():
        content = store.uploads.content(source, name) or b""
        with suppress(UnreadableError):
            page = formats.extract(content, formats.SUFFIXES[PurePosixPath(name).suffix.lower()])
            made = DocumentBuilder().make(name, page)
            if isinstance(made, Document) and content_hash(made) != earlier.hash:
                store.pages.save(source, made, earlier)


def split(store: Store, index: Index, page: PageVersion, embedder: Embedder) -> None:
    """A page that changes meanwhile is left to whoever changed it."""
    if not (document := store.pages.document(page)):
        return
    by_form: dict[int | None, list[Passage]] = {None: chunk(document, embedder)}
    for found in store.forms.on_page(page.id):
        described = Document(document.url, document.title, document.lang, (_describe(found),))
        by_form[found.id] = chunk(described, embedder)
    with suppress(StaleBatchError):
        store.passages.replace(index, page, document.lang, by_form)


def _describe(found: FoundForm) -> Section:
    fields = [
        ": ".join(
            filter(None, (field.label, ", ".join(t for _, t in field.options[:_OPTIONS_NAMED])))
        )
        for field in found.form.fields
    ]
    purpose = Block("paragraph", (found.purpose.rstrip(".:") + ":",))
    blocks = (purpose, Block("list", tuple(fields)))
    return Section((found.form.heading or found.purpose,), found.form.anchor, blocks)


def embed(store: Store, index: Index, passages: Sequence[int], embedder: Embedder) -> int:
    """Returns how many texts it embedded."""
    if texts := store.vectors.texts(passages):
        batch = embedder.embed_passages(list(texts.values()))
        store.vectors.add(index, embedder.artifact.id, dict(zip(texts, batch, strict=True)))
    return len(texts)
