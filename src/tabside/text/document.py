"""A page once its markup is gone: what every source produces and the index consumes."""

import hashlib
from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict

BlockKind = Literal["paragraph", "list", "table", "code"]


@dataclass(frozen=True, slots=True)
class Layout:
    """How the page shows a line: as a list's item, a table's row or a line of code."""

    __pydantic_config__ = ConfigDict(json_schema_serialization_defaults_required=True)

    depth: int = 0
    number: int | None = None
    head: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    language: str = ""


@dataclass(frozen=True, slots=True)
class Block:
    """One paragraph, list, table or listing.

    `lines` holds a list's items without their bullets, a table's rows each written out with its
    headers ("Plan: Basic; Price: €9"), a listing's lines, or a paragraph's text, which is one
    line unless the author broke it, as in an address. `layouts` has one entry for each line of a
    list or table and one for a whole listing, or none if the source does not tell.
    """

    kind: BlockKind
    lines: tuple[str, ...]
    layouts: tuple[Layout, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    """The blocks directly under one heading, which may be none.

    `headings` is the path down to it, outermost first. An FAQ's question and a reference entry's
    signature count as headings. `anchor` is the URL fragment that scrolls there, or empty.
    """

    headings: tuple[str, ...]
    anchor: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True, slots=True)
class Field:
    """A control that may be filled in. `options` holds each choice's value and wording."""

    name: str
    type: str
    label: str
    autocomplete: str
    options: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Form:
    heading: str
    anchor: str
    fields: tuple[Field, ...]

    @property
    def hash(self) -> str:
        return hashlib.sha256(repr(self.fields).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Document:
    """A page. `lang` is a lower-case primary language tag, such as "en" or "zh"."""

    url: str
    title: str
    lang: str
    sections: tuple[Section, ...]
    forms: tuple[Form, ...] = ()
    stamp: str = ""
    """A version marker from the source, which lets a sync skip the page if it is unchanged."""
    route: str | None = None
    """Where its generator publishes a Markdown file."""
    scanned: tuple[int, ...] = ()
    """The numbers of a PDF's pages that could not be read."""
