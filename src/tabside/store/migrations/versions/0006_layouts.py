"""Has the next sync read and cut every page again, for layouts and identifiers.

Until then the old passages answer. Vectors are kept by text, so most are used again.
"""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.execute("UPDATE pages SET stamp = NULL")
    op.execute("UPDATE passages SET page_hash = ''")
