"""What reading a source gives for each of its pages."""

from dataclasses import dataclass

from tabside.text.document import Document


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
    """A page that was not read, because its `Document.stamp` has not changed."""

    url: str


ReadResult = Document | Skipped | Failed | Unchanged
