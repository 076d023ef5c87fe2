"""Everything that Tabside keeps, behind one object."""

from contextlib import AbstractContextManager
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from tabside.errors import TabsideError
from tabside.store.accounts import Accounts
from tabside.store.activations import Activations
from tabside.store.cards import Cards
from tabside.store.counters import Counters
from tabside.store.database import Database, StoreError
from tabside.store.forms import Forms
from tabside.store.gaps import Gaps
from tabside.store.history import History
from tabside.store.indexes import Indexes
from tabside.store.jobs import Jobs
from tabside.store.limits import Limits
from tabside.store.mariadb import MariaDb
from tabside.store.pages import Pages
from tabside.store.passages import Passages
from tabside.store.reports import Reports
from tabside.store.secrets import Secrets
from tabside.store.sessions import Sessions
from tabside.store.sites import Site, Sites
from tabside.store.spend import Spend
from tabside.store.sqlite import Sqlite
from tabside.store.tabs import Tabs
from tabside.store.uploads import Uploads
from tabside.store.vectors import Vectors

DATABASE_FILE = "tabside.db"


class Store:
    def __init__(self, data: Path, url: str | None = None) -> None:
        """Open the database at `url`, or else the one in the folder `data`."""
        if url is None:
            try:
                data.mkdir(0o700, parents=True, exist_ok=True)
            except OSError as error:
                raise StoreError(
                    f"Cannot use {data} as the data folder: {error.strerror}"
                ) from None
        self.database = _open(url or URL.create("sqlite", database=str(data / DATABASE_FILE)))
        self.sites = Sites(self.database)
        self.pages = Pages(self.database)
        self.indexes = Indexes(self.database)
        self.passages = Passages(self.database)
        self.vectors = Vectors(self.database)
        self.reports = Reports(self.database)
        self.limits = Limits(self.database)
        self.tabs = Tabs(self.database)
        self.spend = Spend(self.database)
        self.accounts = Accounts(self.database)
        self.activations = Activations(self.database)
        self.cards = Cards(self.database)
        self.history = History(self.database)
        self.counters = Counters(self.database)
        self.forms = Forms(self.database)
        self.gaps = Gaps(self.database)
        self.jobs = Jobs(self.database)
        self.secrets = Secrets(self.database)
        self.sessions = Sessions(self.database)
        self.uploads = Uploads(self.database)

    @classmethod
    def existing(cls, data: Path, url: str | None = None) -> "Store":
        """A mistyped data folder is an error, and is not created."""
        if url is None and not (data / DATABASE_FILE).is_file():
            raise TabsideError(f"There is no index in {data}. Run: tabside index SOURCE")
        return cls(data, url)

    def sole_indexer(self, site: Site) -> AbstractContextManager[None]:
        return self.database.sole_indexer(site.id, site.name)


def _open(address: str | URL) -> Database:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("none")
    if url.database and url.drivername == "sqlite":
        return Sqlite(url)
    if url.database and url.get_backend_name() in ("mariadb", "mysql"):
        return MariaDb(url)
    raise TabsideError("--database takes sqlite:///FILE or mariadb://USER:PASSWORD@HOST/NAME")
