"""The asset watchers that must be running: those of the DAGs that could start a run."""

from sqlalchemy import select

from airflow_lite.core.spec import WatcherSpec
from airflow_lite.store.database import Db
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import asset_watcher, dag

_WANTED = Prepared(
    select(asset_watcher.c.watcher)
    .join_from(asset_watcher, dag)
    .where(dag.c.is_active, ~dag.c.is_paused)
)


def wanted(db: Db) -> set[WatcherSpec]:
    """A watcher that several DAGs wait on runs once."""
    return {row.watcher for row in _WANTED.rows(db)}
