"""Whatever stops a run, the index goes on answering, and the next run ends as a clean one would."""

import resource
import signal

import pytest
from conftest import JUDGE_MISSES
from databases import ON_MARIADB, database_url, mariadb, open_store
from faults.processes import contents, library, start, until

from tabside.answers.assistant import Assistant
from tabside.answers.messages import SearchRequest
from tabside.index.build import Indexer
from tabside.index.report import IndexProgress
from tabside.store import mariadb as leases
from tabside.store.database import IndexingInProgressError
from tabside.store.sources import ContentSource

pytestmark = pytest.mark.slow

PAGES = 60


class Library:
    """Indexed once, and then changed."""

    def __init__(self, tmp_path, write):
        self.data, self.folder = tmp_path / "data", write(library(PAGES))
        self.store = open_store(self.data)
        self.site = self.store.sites.ensure("default")
        self.index()
        write(library(PAGES, edition=2))
        (self.folder / "0.md").unlink()

    def index(self, store=None, watcher=None):
        store = store or self.store
        Indexer(store, store.sites.ensure("default"), None, watcher).run(
            [ContentSource(str(self.folder))]
        )

    def command(self, **options):
        return start("index", "--database", database_url(self.data), **options)

    def state(self):
        return self.store.pages.versions(self.site, str(self.folder)), self.store.indexes.live(
            self.site.id
        )

    def versions(self):
        return set(self.state()[0].items())

    def answers(self, rerank=False):
        question = "How many books does shelf 2 of room 17 hold?"
        request = SearchRequest(question=question, limit=1, rerank=rerank)
        (best,) = Assistant(self.store).search(self.site, request).passages
        return "2 of room 17 holds" in best.text

    def ends_as_a_clean_run(self):
        self.index()
        self.index(clean := open_store(self.data.with_name("clean")))
        return contents(self.store) == contents(clean)


@pytest.fixture
def shelves(tmp_path, write):
    return Library(tmp_path, write)


@JUDGE_MISSES
def test_the_judge_tells_the_rooms_apart(shelves):
    """Until it does, the other tests ask the index without it."""
    shelves.index()
    assert shelves.answers(rerank=True)


@pytest.mark.parametrize("pages_stored", [1] if ON_MARIADB else [1, PAGES - 1])
def test_kill_9_in_the_middle_of_a_run(shelves, pages_stored):
    """The run is killed while it stores pages, or once it has begun to embed them."""
    before = shelves.versions()
    with shelves.command() as process:
        until(lambda: len(shelves.versions() - before) >= pages_stored)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert shelves.answers()
    assert shelves.ends_as_a_clean_run()


@pytest.mark.skipif(ON_MARIADB, reason="the disk is the database server's")
def test_a_full_disk(shelves):
    """A limit on the size of files stands in for it."""
    before = shelves.state()
    with shelves.command() as process:
        until(lambda: shelves.state() != before)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))
        line = process.communicate()[0].splitlines()[-1]
    assert line.startswith("Error: Cannot use the database")
    assert shelves.answers()
    assert shelves.ends_as_a_clean_run()


def test_two_indexers_at_once(shelves):
    class Second(IndexProgress):
        def searchable(self, report):
            with shelves.command() as second:
                self.said = second.communicate()[0]

    shelves.index(watcher=(watcher := Second()))
    assert "Another process is indexing" in watcher.said
    assert shelves.ends_as_a_clean_run()


@pytest.mark.mariadb
def test_dropped_connections(shelves):
    class Dropping(IndexProgress):
        def status(self, text):
            if text.endswith("0"):
                name = shelves.store.database.name.split()[0]
                for (id,) in mariadb().run(
                    f"SELECT id FROM information_schema.PROCESSLIST WHERE db = '{name}'"
                ):
                    mariadb().run(f"KILL CONNECTION {id}")

    shelves.index(watcher=Dropping())
    assert shelves.answers()
    assert shelves.ends_as_a_clean_run()


@pytest.mark.mariadb
def test_an_indexer_that_lost_its_lease_writes_no_more(shelves, monkeypatch):
    """It stops renewing, as a frozen process would."""
    monkeypatch.setattr(leases, "LEASE_SECONDS", 1)
    monkeypatch.setattr(leases, "_RENEW_SECONDS", 1000)
    with shelves.store.sole_indexer(shelves.site):
        with shelves.command() as second:
            assert second.wait() == 0
        with pytest.raises(IndexingInProgressError, match="taken over"):
            Indexer(shelves.store, shelves.site).run_with_lock_held(
                [ContentSource(str(shelves.folder))]
            )
