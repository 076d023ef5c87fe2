"""Shows an indexing run in the terminal."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeRemainingColumn

from tabside.cli.console import err, out, plural, printable
from tabside.content.sources.source import Failed, Skipped
from tabside.index.report import IndexProgress, IndexReport

_MAX_URLS_SHOWN = 5
_LOG_SECONDS = 15


class TerminalProgress(IndexProgress):
    """A progress bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TimeRemainingColumn(),
            console=err,
            transient=True,
            disable=not err.is_terminal,
        )
        self._task = self._progress.add_task("Starting", total=None)
        self._logged_at = time.monotonic()

    @contextmanager
    def shown(self) -> Iterator[None]:
        with self._progress:
            yield

    def finish(self) -> None:
        self._progress.stop()

    def status(self, text: str) -> None:
        self._progress.update(self._task, description=text)
        if not err.is_terminal and time.monotonic() - self._logged_at > _LOG_SECONDS:
            self._logged_at = time.monotonic()
            err.print(text)

    def searchable(self, report: IndexReport) -> None:
        self._progress.console.print(f"{plural(report.pages, 'page')} searchable by keyword.")

    def embedded(self, done: int, total: int) -> None:
        self._progress.update(self._task, completed=done, total=total)
        self.status(f"Embedding passage {done:,} of {total:,}")


def print_report(report: IndexReport, verbose: bool = False) -> None:
    out.print(
        f"Indexed {plural(report.pages, 'page')}: {report.added:,} new, "
        f"{report.changed:,} changed, {report.unchanged:,} unchanged, {report.removed:,} removed.",
        style="bold",
    )
    out.print(f"Embedded {plural(report.embedded, 'passage')} with {report.profile}.")
    _print_reasons("Skipped", report.skipped, verbose)
    _print_reasons("Failed", report.failed, verbose)
    for notice in report.notices:
        out.print(printable(notice), style="yellow")


def _print_reasons(title: str, outcomes: Sequence[Skipped | Failed], verbose: bool) -> None:
    by_reason = defaultdict(list)
    for outcome in outcomes:
        by_reason[outcome.reason].append(outcome.url)
    for reason, urls in by_reason.items():
        out.print(printable(f"{title} {len(urls):,}: {reason}"), style="yellow")
        shown = urls if verbose else urls[:_MAX_URLS_SHOWN]
        for url in shown:
            out.print(printable(f"  {url}"))
        if len(shown) < len(urls):
            out.print(f"  and {len(urls) - len(shown):,} more (--verbose lists them)", style="dim")
