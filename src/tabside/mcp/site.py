"""The tools that read a site's published content."""

from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import Field

from tabside.actions.declare import tool
from tabside.actions.vocabulary import Vocabulary
from tabside.answers.assistant import Assistant
from tabside.answers.messages import AskRequest, SearchRequest
from tabside.answers.rooted import with_root
from tabside.errors import TabsideError
from tabside.settings import MAX_QUESTION_LENGTH
from tabside.store.sites import Site
from tabside.store.store import Store

_PAGE_CHARACTERS = 20_000
_ONLY_FOR_PANELS: dict[str, Any] = {
    **dict.fromkeys(("blocks", "evidence", "vector", "follow_up", "form"), True),
    "nearest": {"__all__": {"blocks"}},
}
_Question = Annotated[str, Field(min_length=1, max_length=MAX_QUESTION_LENGTH, pattern=r"\S")]
_Lang = Annotated[str, Field(max_length=35, description="A language tag, if it is known")]


@tool(read_only=True)
def search_site(
    question: _Question,
    lang: _Lang | None = None,
    limit: Annotated[int, Field(ge=1, le=50)] | None = None,
) -> None:
    """Find the passages of the site that best match a question."""


@tool(read_only=True)
def ask_site(question: _Question, lang: _Lang | None = None) -> None:
    """Get the site's own section in answer to a question, with its source, or not_found."""


@tool(read_only=True)
def read_page(url: str, start: Annotated[int, Field(ge=0)] = 0) -> None:
    """Read a page by a url that a search gave. If there is more, call again with start=next."""


SITE_VOCABULARY = Vocabulary([search_site, ask_site, read_page])


def call_site(
    store: Store,
    assistant: Assistant,
    site: Site,
    name: str,
    arguments: dict[str, Any],
    root: str = "",
) -> dict[str, Any]:
    if name == "search_site":
        return with_root(assistant.search(site, SearchRequest(**arguments)), root).model_dump()
    if name == "ask_site":
        reply = with_root(assistant.ask(site, AskRequest(**arguments)), root)
        return reply.model_dump(exclude=_ONLY_FOR_PANELS)
    return _read_page(store, site, arguments["url"], int(arguments.get("start", 0)))


def _read_page(store: Store, site: Site, url: str, start: int) -> dict[str, Any]:
    """Only what is in the store is read. Nothing is fetched."""
    address = url.partition("#")[0]
    for source in store.sites.sources(site):
        prefix = source.base_url or f"/pages/{source.id}/"
        path = address if source.is_crawl else unquote(address.split(prefix, 1)[-1])
        if document := store.pages.published(site, source, path):
            break
    else:
        raise TabsideError(f"The site has no published page at {url}. Find one with search_site")
    parts = []
    for section in document.sections:
        parts += [f"{'#' * (len(section.headings) + 1)} {last}" for last in section.headings[-1:]]
        parts += ["\n".join(block.lines) for block in section.blocks]
    text, end = "\n\n".join(parts), start + _PAGE_CHARACTERS
    more = {"next": end} if end < len(text) else {}
    return {"title": document.title, "lang": document.lang, "text": text[start:end]} | more
