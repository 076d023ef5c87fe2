"""What a source is given, and what it reports."""

from dataclasses import dataclass

from tabside.text.document import Document


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """How to read a folder or a website."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    selector: str | None = None
    max_pages: int = 10_000
    delay: float | None = None
    wordpress: bool = False
    public_only: bool = False
    """Whether only public addresses may be fetched, because no owner chose this one."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """A page that does not belong in the index. An earlier copy of it is removed."""

    url: str
    reason: str


@dataclass(frozen=True, slots=True)
class Failed:
    """A page that could not be read this time. An earlier copy of it stays."""

    url: str
    reason: str


@dataclass(frozen=True, slots=True)
class Unchanged:
    """A page whose stamp is as it was, so that it was not read."""

    url: str


Outcome = Document | Skipped | Failed | Unchanged
