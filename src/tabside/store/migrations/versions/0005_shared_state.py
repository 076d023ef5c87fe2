"""What running servers share: claims, rate limits and paired tabs."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "limits",
        sa.Column("hash", sa.String(length=64), nullable=False),
        sa.Column("hits", sa.Integer(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_limits")),
    )
    op.create_index(op.f("ix_limits_expires"), "limits", ["expires"])
    op.create_table(
        "tabs",
        sa.Column("id", sa.String(length=8), nullable=False),
        sa.Column("secret", sa.String(length=64), nullable=False),
        sa.Column("seen", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tabs")),
    )
    op.create_table(
        "turns",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_turns")),
    )
    op.create_table(
        "claims",
        sa.Column("site_id", sa.Integer(), nullable=False),
        sa.Column("holder", sa.String(length=32), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["site_id"], ["sites.id"], name=op.f("fk_claims_site_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("site_id", name=op.f("pk_claims")),
    )
    op.create_table(
        "pairings",
        sa.Column("client", sa.String(length=64), nullable=False),
        sa.Column("tab_id", sa.String(length=8), nullable=False),
        sa.ForeignKeyConstraint(
            ["tab_id"], ["tabs.id"], name=op.f("fk_pairings_tab_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("client", name=op.f("pk_pairings")),
    )
    op.create_index(op.f("ix_pairings_tab_id"), "pairings", ["tab_id"])
    op.create_table(
        "tab_calls",
        sa.Column("id", sa.String(length=16), nullable=False),
        sa.Column("tab_id", sa.String(length=8), nullable=False),
        sa.Column("call", sa.JSON(), nullable=False),
        sa.Column("claimed", sa.Boolean(), nullable=False),
        sa.Column("claim_by", sa.BigInteger(), nullable=False),
        sa.Column("result", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["tab_id"], ["tabs.id"], name=op.f("fk_tab_calls_tab_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tab_calls")),
    )
    op.create_index(op.f("ix_tab_calls_tab_id"), "tab_calls", ["tab_id"])
