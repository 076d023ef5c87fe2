"""Names the writers that sites have activated, since the default ones have changed."""

from alembic import op
from sqlalchemy import JSON, column, select, table, update

revision = "0007"
down_revision = "0006"

_EARLIER_DEFAULTS = {"writer": "smollm2-1.7b", "mobile_writer": "smollm2-360m"}


def upgrade() -> None:
    db = op.get_bind()
    sites = table("sites", column("id"), column("settings", JSON))
    activations = table("activations", column("site_id"), column("role"))
    for site, settings in db.execute(select(sites)).all():
        roles = db.scalars(select(activations.c.role).filter_by(site_id=site)).all()
        kept = {role: name for role, name in _EARLIER_DEFAULTS.items() if role in roles}
        db.execute(update(sites).filter_by(id=site).values(settings=kept | settings))
