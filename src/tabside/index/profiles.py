"""Picks the models that suit a site's languages."""

from tabside.models import catalogue
from tabside.settings import NO_WRITER
from tabside.store.sites import Site
from tabside.store.store import Store

ENGLISH_PROFILE, MULTILINGUAL_PROFILE = "e5-small-en", "e5-base"
# No writer that suits a phone or a CPU has other languages, so those visitors get quotes.
_NON_ENGLISH_WRITERS = {
    "writer": "gemma-4-e2b",
    "mobile_writer": NO_WRITER,
    "cpu_writer": NO_WRITER,
}
# A few stray pages in other languages do not make a site multilingual.
_ENGLISH_SHARE = 0.95


def choose_embedder(store: Store, site: Site) -> tuple[str, bool]:
    """The embedding profile, and whether the owner named it."""
    index, languages = store.indexes.newest(site.id), store.pages.languages(site)
    if index and (index.chosen or (index.vector_revision and index.profile != ENGLISH_PROFILE)):
        return index.profile, index.chosen
    english = languages["en"] >= _ENGLISH_SHARE * languages.total()
    return ENGLISH_PROFILE if english else MULTILINGUAL_PROFILE, False


def choose_writers(store: Store, site: Site) -> None:
    """A site that is mostly not in English needs models that have its language."""
    site = store.sites.get(site.name)
    languages, named = store.pages.languages(site), site.settings.model_fields_set
    # Once the site is indexed, keep its desktop writer: a change would withdraw its activation.
    settled = named | ({"writer"} if store.indexes.all(site.id) else set())
    changes = {role: name for role, name in _NON_ENGLISH_WRITERS.items() if role not in settled}
    if changes and 2 * languages["en"] < languages.total():
        store.sites.configure(site, changes)


def unsupported_language_warning(store: Store, site: Site, profile: str) -> str:
    """A warning, if some pages are in languages that the embedder does not have."""
    known = catalogue.embedder(profile).languages
    others = {lang: n for lang, n in store.pages.languages(site).items() if lang not in known}
    if not known or not others:
        return ""
    return (
        f"{profile} reads only {', '.join(known)}, so it searches poorly in {', '.join(others)} "
        f"({sum(others.values())} of the pages). {MULTILINGUAL_PROFILE} reads them all."
    )
