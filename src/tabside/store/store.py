"""Everything that Tabside keeps, behind one object."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL

from tabside.errors import TabsideError
from tabside.store.accounts import Accounts
from tabside.store.activations import Activations
from tabside.store.cards import Cards
from tabside.store.copies import Copies
from tabside.store.counters import Counters
from tabside.store.database import Database, StoreError
from tabside.store.forms import Forms
from tabside.store.gaps import Gaps
from tabside.store.indexes import Indexes
from tabside.store.jobs import Jobs
from tabside.store.pages import Pages
from tabside.store.passages import Passages
from tabside.store.reports import Reports
from tabside.store.secrets import Secrets
from tabside.store.sessions import Sessions
from tabside.store.sites import Site, Sites
from tabside.store.spend import Spend
from tabside.store.uploads import Uploads
from tabside.store.vectors import Vectors

DATABASE_FILE = "tabside.db"


class BusyError(TabsideError):
    pass


class Store:
    def __init__(self, data: Path, url: str | None = None) -> None:
        """Open the database at `url`, or else the one in the folder `data`."""
        if url is None:
            try:
                data.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StoreError(
                    f"Cannot use {data} as the data folder: {error.strerror}"
                ) from None
        self.database = Database(url or URL.create("sqlite", database=str(data / DATABASE_FILE)))
        self.sites = Sites(self.database)
        self.pages = Pages(self.database)
        self.indexes = Indexes(self.database)
        self.passages = Passages(self.database)
        self.vectors = Vectors(self.database)
        self.reports = Reports(self.database)
        self.spend = Spend(self.database)
        self.accounts = Accounts(self.database)
        self.activations = Activations(self.database)
        self.cards = Cards(self.database)
        self.copies = Copies(self.database)
        self.counters = Counters(self.database)
        self.forms = Forms(self.database)
        self.gaps = Gaps(self.database)
        self.jobs = Jobs(self.database)
        self.secrets = Secrets(self.database)
        self.sessions = Sessions(self.database)
        self.uploads = Uploads(self.database)

    @contextmanager
    def sole_indexer(self, site: Site) -> Iterator[None]:
        """Keep other processes from indexing the site. The claim dies with this one."""
        try:
            held = FileLock(f"{self.database.url.database}.{site.id}.lock").acquire(blocking=False)
        except Timeout:
            raise BusyError(f"Another process is indexing the site {site.name!r}") from None
        with held:
            yield
