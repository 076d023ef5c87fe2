"""Changes to a site. Each counts from the next request, and returns what the owner must be told."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from tabside.errors import TabsideError
from tabside.index import encoders, steps
from tabside.models import catalogue
from tabside.owner.activation import review
from tabside.owner.desk import Desk
from tabside.settings import MODEL_ROLES, NO_WRITER
from tabside.sources.cards import Card
from tabside.sources.documents import Documents
from tabside.store.copies import Copy
from tabside.store.forms import FoundForm
from tabside.store.pages import PageEntry
from tabside.store.sites import Source
from tabside.text.document import Document
from tabside.text.extract import formats
from tabside.text.extract.page import UnreadableError, tidy

# More than this is left to the site's job, so that no request waits long.
_PAGES_AT_ONCE, _PASSAGES_AT_ONCE = 20, 48


def configure(desk: Desk, changes: dict[str, Any]) -> list[str]:
    """A model's folder is saved by its full path."""
    site, stored = desk.site, desk.site.settings.model_dump(mode="json")
    changes = changes | {
        role: _writer_for(role, changes[role])
        for role in MODEL_ROLES
        if changes.get(role, NO_WRITER) not in (NO_WRITER, stored[role])
    }
    wanted = site.settings.changed(changes).model_dump(mode="json")
    if not (earlier := {name: stored[name] for name in stored if stored[name] != wanted[name]}):
        return []
    desk.store.copies.add(site, Copy(before=f"changing {', '.join(earlier)}", settings=earlier))
    desk.store.sites.configure(site, changes)
    if "languages" in earlier:
        desk.store.jobs.request(site, sync=True)
    return review(desk)


def _writer_for(role: str, name: str) -> str:
    if role == "tuned":
        return name and catalogue.tuned(name).name
    profile = catalogue.writer(name)
    if not profile.files:
        raise TabsideError(
            f"{profile.label} needs no setting: it is offered where a browser has it"
        )
    if role == "cpu_writer" and profile.engine != "wllama":
        raise TabsideError(f"{profile.label} needs a GPU. Only a GGUF model runs on a CPU")
    return profile.name


def write_cards(
    desk: Desk, changes: Sequence[tuple[int | None, Card | None]], doing: str
) -> list[str]:
    """A card without an id is added, and an id without a card is removed."""
    stored = desk.store.cards.all(desk.site)
    if not (changes := [(number, c) for number, c in changes if stored.get(number or 0) != c]):
        return []
    pages_changed = desk.store.cards.write(desk.site, changes, doing)
    return _catch_up(desk) if pages_changed else []


def restore(desk: Desk, number: int) -> list[str]:
    if not (copy := desk.store.copies.all(desk.site).get(number)):
        raise TabsideError(f"There is no saved copy {number}")
    notices = configure(desk, copy.settings)
    return notices + write_cards(desk.reloaded(), list(copy.cards.items()), "restoring a copy")


def upload(desk: Desk, files: Sequence[tuple[str, bytes]]) -> list[str]:
    """All or none. A file replaces an earlier one of its name."""
    documents = [_read_upload(name, content) for name, content in files]
    for document, (_, content) in zip(documents, files, strict=True):
        desk.store.uploads.save(desk.site, document, content)
    unread = [
        f"Page {number} of {document.url} is a scan without text, and was not read."
        for document in documents
        for number in document.scanned
    ]
    return unread + _catch_up(desk)


def _read_upload(name: str, content: bytes) -> Document:
    name = tidy(PurePosixPath(name.replace("\\", "/")).name)
    if not (kind := formats.SUFFIXES.get(PurePosixPath(name).suffix.lower())):
        raise TabsideError(f"Cannot read {name}: upload HTML, Markdown, text or PDF")
    if len(content) > formats.MAX_BYTES:
        raise TabsideError(f"Cannot read {name}: it is over {formats.MAX_BYTES // 10**6} MB")
    try:
        made = Documents().make(name, formats.extract(content, kind))
    except UnreadableError as error:
        raise TabsideError(f"Cannot read {name}: {error}") from None
    if not isinstance(made, Document):
        raise TabsideError(f"Cannot index {name}: {made.reason}")
    return made


def remove_upload(desk: Desk, page: PageEntry) -> list[str]:
    if page.source.kind != "uploads":
        raise TabsideError("A sync would bring this page back. Withdraw it instead")
    desk.store.pages.remove(page.source, [page.version])
    return _catch_up(desk)


def remove_source(desk: Desk, source: Source) -> list[str]:
    with desk.store.sole_indexer(desk.site):
        desk.store.sites.remove_source(source)
    return _catch_up(desk)


def set_published(desk: Desk, page: PageEntry, published: bool) -> list[str]:
    desk.store.pages.set_published(page.source, page.path, published)
    return _catch_up(desk)


def authorise_form(desk: Desk, found: FoundForm, purpose: str) -> list[str]:
    if not 0 < len(purpose := tidy(purpose)) <= 200:
        raise TabsideError("Say what the form is for, in up to 200 characters")
    desk.store.forms.authorise(desk.site, found, purpose)
    return _catch_up(desk)


def revoke_form(desk: Desk, found: FoundForm) -> list[str]:
    desk.store.forms.revoke(desk.site, found)
    return _catch_up(desk)


def _catch_up(desk: Desk) -> list[str]:
    store, site = desk.store, desk.site
    # The job meets the same fault, and reports it.
    with suppress(TabsideError):
        if _index_now(desk):
            desk.assistant.corpus(site, fresh=True)
            return review(desk)
    store.jobs.request(site, sync=False)
    return []


def _index_now(desk: Desk) -> bool:
    """Whether it could all be done at once."""
    store, indexes = desk.store, desk.store.indexes.all(desk.site.id)
    for index in indexes:
        if len(stale := store.passages.stale_pages(index)) > _PAGES_AT_ONCE:
            return False
        if not stale:
            continue
        embedder = encoders.embedder_of(index)
        for page in stale:
            steps.split(store, index, page, embedder)
        pending = store.vectors.pending(index, [page.id for page in stale])
        if len(pending) > _PASSAGES_AT_ONCE:
            return False
        steps.embed(store, index, pending, embedder)
    return any(index.live for index in indexes)
