"""What a server does between requests: indexing jobs, upkeep, and preparing models."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tabside.admin.jobs import request_if_due, run_job
from tabside.answers.activation import withdraw_outdated
from tabside.answers.context import today
from tabside.answers.gaps import embed_gaps
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.models.library import prepare, prepared
from tabside.routing.state import AppState
from tabside.settings import NO_WRITER, OFFERED_ROLES

_log = logging.getLogger(__name__)


class BackgroundTasks:
    def __init__(self, state: AppState, log: Callable[[str], None] = _log.info) -> None:
        self._state, self._log_notice = state, log
        self._stopped = state.stopping

    def start(self) -> list[threading.Thread]:
        intervals = {self._run_jobs: 1, self._prepare_writers: 2, self._maintain: 30}
        threads = [
            threading.Thread(target=self._repeat, args=c, daemon=True) for c in intervals.items()
        ]
        for thread in threads:
            thread.start()
        return threads

    @contextmanager
    def running(self) -> Iterator[None]:
        threads = self.start()
        try:
            yield
        finally:
            self._stopped.set()
            for thread in threads:
                thread.join()

    def _repeat(self, task: Callable[[], None], seconds: float) -> None:
        while not self._stopped.is_set():
            try:
                task()
            except TabsideError as error:
                _log.warning("%s", error)
                self._stopped.wait(2)
            except Exception:
                _log.exception("Background work failed, and will be tried again")
                self._stopped.wait(10)
            self._stopped.wait(seconds)

    def _run_jobs(self) -> None:
        for site in self._state.store.sites.all():
            request_if_due(context := self._state.context_of(site))
            for notice in (run_job(context, stop=self._stopped) or {}).get("notices", ()):
                self._log_notice(f"{site.name}: {notice}")

    def _maintain(self) -> None:
        self._state.store.gaps.expire(today())
        for site in self._state.store.sites.all():
            embed_gaps(context := self._state.context_of(site))
            # Wait for any pending job, since a half-written index can seem to have lost an answer.
            if not self._state.store.jobs.get(site).pending:
                for notice in withdraw_outdated(context):
                    self._log_notice(f"{site.name}: {notice}")

    def _prepare_writers(self) -> None:
        state = self._state
        sites = state.store.sites.all()
        names = [state.model_for(site, role) for role in OFFERED_ROLES for site in sites]
        # A cloud model and the browser's built-in one need it too.
        if state.endpoint or any(site.settings.writer != NO_WRITER for site in sites):
            names.append(catalogue.VERIFIER)
        try:
            for name in dict.fromkeys(names):
                if name != NO_WRITER and name not in state.unprepared:
                    self._prepare(name)
        finally:
            state.preparing_writers = False

    def _prepare(self, name: str) -> None:
        try:
            for profile in (each for each in catalogue.downloads(name) if not prepared(each)):
                self._state.preparing_writers = True
                self._log_notice(f"Preparing {profile.label}. All else works meanwhile.")
                prepare(profile)
                self._log_notice(f"{profile.label} is ready.")
        except TabsideError as error:
            self._state.unprepared[name] = str(error)
            self._log_notice(f"{error} All else works without it.")
