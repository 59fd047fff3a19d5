"""Runs migrations on the connection that `store.schema.upgrade` passes in."""

from alembic import context

from airflow_lite.store.schema import VERSION_TABLE
from airflow_lite.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
