"""The tables. A change here needs a migration in `migrations/versions`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from tabside.store.columns import VectorColumn

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(column_0_label)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def _parent(name: str, table: str) -> Column[Any]:
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, index=True)


def _key(name: str, table: str) -> Column[Any]:
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


sites = Table(
    "sites",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String(64), nullable=False, unique=True),
    Column("settings", JSON, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("site_id", "sites"),
    Column("location", Text, nullable=False),
    Column("options", JSON, nullable=False),
    # Where a folder's pages are published. Without it Tabside serves them itself.
    Column("base_url", Text),
    sqlite_autoincrement=True,
)

# The extracted text is kept, so that another embedding model needs no second crawl.
pages = Table(
    "pages",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("source_id", "sources"),
    # A crawled page's URL, or a file's path in its folder.
    Column("path", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("lang", String(16), nullable=False),
    Column("published", Boolean, nullable=False),
    Column("hash", String(64), nullable=False),
    Column("sections", JSON, nullable=False),
    Column("forms", JSON(none_as_null=True)),
    # A version marker from the source, which lets a sync skip an unchanged page without reading it.
    Column("stamp", String(64)),
    # Overrides the URL in replies: a card's link, or a Markdown file's route under the base URL.
    Column("link", Text),
)

# A site's pages as one embedding model sees them. A new index is built beside the live one.
indexes = Table(
    "indexes",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("site_id", "sites"),
    Column("profile", Text, nullable=False),
    Column("weights", String(64), nullable=False),
    Column("dimensions", Integer, nullable=False),
    # Whether the owner named the profile, or it was picked from the site's languages.
    Column("chosen", Boolean, nullable=False),
    Column("live", Boolean, nullable=False),
    # Counters that tell a server when its copy in memory is out of date.
    Column("text_revision", Integer, nullable=False),
    Column("vector_revision", Integer, nullable=False),
    sqlite_autoincrement=True,
)

passages = Table(
    "passages",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("index_id", "indexes"),
    _parent("page_id", "pages"),
    Column("page_hash", String(64), nullable=False),
    Column("hash", String(64), nullable=False, index=True),
    Column("context", Text, nullable=False),
    Column("section", Text, nullable=False),
    Column("anchor", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("sentences", JSON, nullable=False),
    Column("terms", Text, nullable=False),
    # Set on a passage that describes a form. Revoking the form deletes the passage.
    Column("form_id", ForeignKey("forms.id", ondelete="CASCADE"), index=True),
    sqlite_autoincrement=True,
)

# Keyed by content, so that text which moves or repeats is embedded once.
vectors = Table(
    "vectors",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("index_id", "indexes"),
    Column("hash", String(64), nullable=False),
    # The name is a keyword in MariaDB.
    Column("vector", VectorColumn, nullable=False, quote=True),
    UniqueConstraint("index_id", "hash"),
    sqlite_autoincrement=True,
)

# Tokens that the cloud relay has spent or set aside, for all sites together. Days are in UTC.
cloud_spend = Table(
    "cloud_spend",
    metadata,
    Column("day", Date, primary_key=True),
    Column("tokens", BigInteger, nullable=False),
)

# Failed Studio commands that their users chose to send. Nothing here identifies the sender.
reports = Table(
    "reports",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("site_id", "sites"),
    Column("day", Date, nullable=False),
    Column("report", JSON, nullable=False),
    sqlite_autoincrement=True,
)

# The forms that the owner lets the assistant fill in. `hash` is that of the form's fields.
forms = Table(
    "forms",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("page_id", "pages"),
    Column("hash", String(64), nullable=False),
    Column("purpose", Text, nullable=False),
    sqlite_autoincrement=True,
)

cards = Table(
    "cards",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("site_id", "sites"),
    Column("card", JSON, nullable=False),
    sqlite_autoincrement=True,
)

uploads = Table(
    "uploads",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("page_id", "pages"),
    Column("content", LargeBinary, nullable=False),
)

# Unanswered questions. Nothing here identifies who asked.
gaps = Table(
    "gaps",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("site_id", "sites"),
    # A hash of the question's words, so that repeats match whatever their case or punctuation.
    Column("hash", String(64), nullable=False),
    Column("question", Text, nullable=False),
    Column("lang", String(16), nullable=False),
    Column("times", Integer, nullable=False),
    Column("day", Date, nullable=False),
    Column("weights", String(64), nullable=False),
    Column("vector", LargeBinary, nullable=False, quote=True),
    UniqueConstraint("site_id", "hash"),
    sqlite_autoincrement=True,
)

counters = Table(
    "counters",
    metadata,
    _key("site_id", "sites"),
    Column("day", Date, primary_key=True),
    Column("name", String(16), primary_key=True),
    Column("total", BigInteger, nullable=False),
)

# A site's indexing. It has work while `asked` is above `served`. Times are Unix seconds.
jobs = Table(
    "jobs",
    metadata,
    _key("site_id", "sites"),
    Column("asked", Integer, nullable=False),
    Column("served", Integer, nullable=False),
    # The last request that wanted the sources read again, not only the index finished.
    Column("sync", Integer, nullable=False),
    Column("embedding", Text),
    Column("progress", JSON),
    Column("result", JSON),
    Column("synced", BigInteger, nullable=False),
)

activations = Table(
    "activations",
    metadata,
    _key("site_id", "sites"),
    Column("role", String(16), primary_key=True),
    Column("activation", JSON, nullable=False),
)

# Settings and cards as they were before a change.
copies = Table(
    "copies",
    metadata,
    Column("id", Integer, primary_key=True),
    _parent("site_id", "sites"),
    Column("copy", JSON, nullable=False),
    sqlite_autoincrement=True,
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String(120), nullable=False, unique=True),
    Column("password", Text, nullable=False),
    # An owner has every site, and manages accounts.
    Column("owner", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

grants = Table("grants", metadata, _key("account_id", "accounts"), _key("site_id", "sites"))

sessions = Table(
    "sessions",
    metadata,
    # A hash of the cookie, so that a stolen database holds no valid session.
    Column("hash", String(64), primary_key=True),
    _parent("account_id", "accounts"),
    Column("expires", BigInteger, nullable=False),
    Column("notice", JSON),
)

secrets = Table(
    "secrets",
    metadata,
    Column("name", String(100), primary_key=True),
    Column("value", Text, nullable=False),
)

# The rest is what running servers share. A copy of the store leaves it out.

# On MariaDB, every write transaction first updates this table's only row, so that writes run one
# at a time.
turns = Table(
    "turns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("number", BigInteger, nullable=False),
)

# On MariaDB, the process that is indexing a site holds a lease here.
claims = Table(
    "claims",
    metadata,
    _key("site_id", "sites"),
    Column("holder", String(32), nullable=False),
    Column("expires", BigInteger, nullable=False),
)

limits = Table(
    "limits",
    metadata,
    # A keyed hash of what is limited and for whom, so that no address is stored.
    Column("hash", String(64), primary_key=True),
    Column("hits", Integer, nullable=False),
    Column("expires", BigInteger, nullable=False, index=True),
)

# Studio tabs that an MCP client may call, the calls on their way, and who is paired with which.
tabs = Table(
    "tabs",
    metadata,
    Column("id", String(8), primary_key=True),
    Column("secret", String(64), nullable=False),
    Column("seen", BigInteger, nullable=False),
)

tab_calls = Table(
    "tab_calls",
    metadata,
    Column("id", String(16), primary_key=True),
    _parent("tab_id", "tabs"),
    Column("call", JSON, nullable=False),
    Column("claimed", Boolean, nullable=False),
    # The deadline for a tab to claim the call, in Unix milliseconds.
    Column("claim_by", BigInteger, nullable=False),
    Column("result", JSON(none_as_null=True)),
)

pairings = Table(
    "pairings",
    metadata,
    Column("client", String(64), primary_key=True),
    _parent("tab_id", "tabs"),
)

TRANSIENT = (turns, claims, limits, tabs, tab_calls, pairings)
