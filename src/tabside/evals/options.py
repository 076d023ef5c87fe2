"""Options for the browser, kept apart from its driver so that they import without Playwright."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class BrowserOptions:
    chromium: Path | None
    profile: Path | None
    timeout: float
    """Seconds to wait for the model to start, and for each reply."""
    log: Callable[[str], None]
    """Receives progress messages and the page's errors."""
    init_script: str = ""
    """Runs in each page before its own scripts."""
    isolated: bool = True
    """Whether Studio keeps the headers that let it use several threads."""
