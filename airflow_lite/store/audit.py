"""The audit log: who did what."""

from datetime import datetime
from typing import Any

from sqlalchemy import insert

from airflow_lite.core.codec import to_json
from airflow_lite.core.masking import Masker
from airflow_lite.store.database import Db
from airflow_lite.store.tables import log


def record(
    db: Db,
    event: str,
    by: str,
    now: datetime,
    *,
    dag_id: str | None = None,
    run_id: str | None = None,
    task_id: str | None = None,
    **details: Any,
) -> None:
    extra = to_json(Masker().value(details)).decode() if details else None
    subject = {"dag_id": dag_id, "run_id": run_id, "task_id": task_id}
    db.execute(insert(log), {"dttm": now, "event": event, "owner": by, "extra": extra, **subject})
