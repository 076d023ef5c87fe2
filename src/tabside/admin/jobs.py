"""Runs a site's indexing when it has been asked for, or is due."""

import time
from contextlib import suppress
from dataclasses import asdict
from threading import Event
from typing import Any

from tabside.answers.activation import withdraw_outdated
from tabside.answers.context import SiteContext
from tabside.errors import TabsideError
from tabside.index.build import Indexer
from tabside.index.report import IndexProgress, IndexReport
from tabside.store.database import IndexingInProgressError, StoreError
from tabside.store.jobs import Job

_MAX_PROBLEMS = 200
_REPORT_SECONDS = 0.5


def request_if_due(context: SiteContext) -> None:
    job, hours = context.store.jobs.get(context.site), context.site.settings.sync_hours
    due = hours and not job.pending and time.time() >= job.synced + 3600 * hours
    if due and any(source.is_synced for source in context.store.sites.sources(context.site)):
        context.store.jobs.request(context.site, sync=True)


def run_job(
    context: SiteContext, progress: IndexProgress | None = None, stop: Event | None = None
) -> dict[str, Any] | None:
    """Returns the job's result, or None if none is pending or another process is running it."""
    store, site = context.store, context.site
    if not store.jobs.get(site).pending:
        return None
    with suppress(IndexingInProgressError, _StoppedError), store.sole_indexer(site):
        if not (job := store.jobs.get(site)).pending:
            return None
        indexer = Indexer(
            store, site, job.embedding, progress or _JobProgress(context, job, stop or Event())
        )
        try:
            result = _summary(
                indexer.run_with_lock_held(store.sites.sources(site) if job.wants_sync else [])
            )
        except (IndexingInProgressError, StoreError):
            # The job stays pending, so it will be retried.
            raise
        except TabsideError as error:
            result = {"error": str(error)}
        result["notices"] = [*result.get("notices", ()), *withdraw_outdated(context)]
        store.jobs.finish(job, result)
        return result
    return None


def _summary(report: IndexReport) -> dict[str, Any]:
    summary = asdict(report)
    for name in ("skipped", "failed"):
        summary |= {name: summary[name][:_MAX_PROBLEMS], f"{name}_count": len(summary[name])}
    return summary


class _StoppedError(Exception):
    pass


class _JobProgress(IndexProgress):
    """Saves progress in the job's row, and ends the run once `stop` is set."""

    def __init__(self, context: SiteContext, job: Job, stop: Event) -> None:
        self._jobs, self._job, self._stop = context.store.jobs, job, stop
        self._reported_at = 0.0

    def status(self, text: str) -> None:
        self._report({"text": text})

    def embedded(self, done: int, total: int) -> None:
        self._report(
            {"text": f"Embedding passage {done:,} of {total:,}", "done": done, "total": total}
        )

    def _report(self, progress: dict[str, Any]) -> None:
        if self._stop.is_set():
            raise _StoppedError
        if time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._jobs.report(self._job, progress)
