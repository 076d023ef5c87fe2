"""What an indexing run tells its caller, as it goes and at its end."""

from dataclasses import dataclass, field

from tabside.content.sources.source import Failed, Skipped


@dataclass
class IndexReport:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    embedded: int = 0
    profile: str = ""
    sources: list[str] = field(default_factory=list)
    """The folders and URLs that were read."""
    skipped: list[Skipped] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def pages(self) -> int:
        return self.added + self.changed + self.unchanged


class IndexProgress:
    """Callbacks for a run's progress. Raising from one stops the run and keeps its work so far."""

    def status(self, text: str) -> None: ...
    def searchable(self, report: IndexReport) -> None: ...
    def embedded(self, done: int, total: int) -> None: ...
