"""Turns an extracted page into a document, or skips it as empty or a duplicate."""

from hashlib import sha256
from pathlib import PurePosixPath
from urllib.parse import unquote

from tabside.content import versions
from tabside.content.extract.page import Page
from tabside.content.sources.source import Skipped
from tabside.text.document import Document
from tabside.text.language import page_language

OVER_LIMIT = "over the page limit"


class DocumentBuilder:
    """Makes one run's documents, each distinct page once in each version of the site."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def make(self, url: str, page: Page) -> Document | Skipped:
        if page.skip or not (page.sections or page.forms):
            return Skipped(url, page.skip or "no text")
        content = [(section.headings, section.blocks) for section in page.sections]
        digest = sha256(repr((versions.parse(url).version, page.title, content)).encode()).digest()
        if digest in self._seen:
            return Skipped(url, "duplicate of another page")
        self._seen.add(digest)
        blocks = [block for section in page.sections for block in section.blocks]
        text = " ".join(line for block in blocks if block.kind != "code" for line in block.lines)
        lang = page_language(page.lang, f"{page.title} {text}")
        title = page.title or _name(url)
        return Document(url, title, lang, page.sections, page.forms, scanned=page.scanned)


def _name(url: str) -> str:
    """A title for a page that has none: "opening-hours.txt" is "opening hours"."""
    path = PurePosixPath(unquote(url))
    name = path.parent.name if path.stem == "index" and path.parent.name else path.stem
    return name.replace("-", " ").replace("_", " ")
