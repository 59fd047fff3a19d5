"""The record of a run that is about to be made."""

from datetime import datetime
from typing import Any

from airflow_lite.core.records import DagRecord, RunRecord
from airflow_lite.core.schedules import Interval, Slot
from airflow_lite.core.states import RunState, RunType


def draft_run(
    dag: DagRecord,
    run_type: RunType,
    *,
    named_after: datetime,
    logical_date: datetime | None,
    interval: Interval | None,
    run_after: datetime,
    now: datetime,
    **fields: Any,
) -> RunRecord:
    return RunRecord(
        dag_id=dag.dag_id,
        run_id=f"{run_type}__{named_after.isoformat()}",
        run_type=run_type,
        state=RunState.QUEUED,
        execution_date=logical_date,
        data_interval_start=interval.start if interval else None,
        data_interval_end=interval.end if interval else None,
        run_after=run_after,
        queued_at=now,
        dag_hash=dag.dag_hash,
        **fields,
    )


def draft_slot_run(
    dag: DagRecord, era: int, run_type: RunType, slot: Slot, now: datetime, **fields: Any
) -> RunRecord:
    """Airflow 2 names a run after its logical date, Airflow 3 after the moment it is due."""
    return draft_run(
        dag,
        run_type,
        named_after=slot.run_after if era == 3 else slot.interval.start,
        logical_date=slot.interval.start,
        interval=slot.interval,
        run_after=min(slot.run_after, now),
        now=now,
        **fields,
    )
