"""Alembic's entry point. `Store` runs it on a connection that it has opened."""

from alembic import context

from tabside.store.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
