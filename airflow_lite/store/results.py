"""Stores how launches ended. A result counts only if its instance is still running that launch."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import bindparam, func, select, update

from airflow_lite.core.codec import printable
from airflow_lite.core.launch import Outcome
from airflow_lite.core.records import InstanceKey
from airflow_lite.core.states import FINISHED, SUSPENDED, TaskState
from airflow_lite.store import changes, datasets, deferrals, instances, xcoms
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.database import Db, Refused, Row, Store
from airflow_lite.store.instances import TryRecord, ti
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import task_instance

_LAUNCHED = Prepared(
    select(
        ti.id,
        ti.token,
        ti.state,
        ti.dag_id,
        ti.dag_run_id,
        ti.run_id,
        ti.task_id,
        ti.map_index,
        ti.try_number,
        ti.resumptions,
        ti.is_forced,
        ti.queued_dttm,
        ti.start_date,
        ti.hostname,
        ti.log_path,
    )
    .where(ti.token.in_(bindparam("tokens", expanding=True)))
    .with_for_update()
)
_SET = Prepared(
    update(task_instance)
    .where(ti.id == bindparam("row"))
    .values(
        {
            column: func.coalesce(bindparam(f"new_{column.name}", type_=column.type), column)
            for column in (ti.pid, ti.rendered_fields)
        }
    )
)


def record(db: Db, outcomes: Mapping[str, Outcome], cipher: Cipher) -> dict[str, TaskState | None]:
    """Give up each token, and return the state that its instance has now."""
    rows = _LAUNCHED.rows(db, tokens=list(outcomes)) if outcomes else []
    states: dict[str, TaskState | None] = {}
    accepted, overruled, tries = [], [], []
    for row in rows:
        outcome = outcomes[row.token]
        values = {
            "row": row.id,
            "token": None,
            "new_pid": outcome.start and outcome.start.pid,
            "new_rendered_fields": outcome.start and outcome.start.rendered_fields,
        }
        if row.state is TaskState.RUNNING:
            states[row.token] = outcome.state
            accepted.append(values | _result_columns(row, outcome, cipher))
            _publish(db, row, outcome)
        else:
            states[row.token] = None if row.state is TaskState.RESTARTING else row.state
            overruled.append(values | {"state": states[row.token]})
        if states[row.token] not in SUSPENDED:
            tries.append((row.id, _ended_try(row, outcome)))
    _SET.write(db, accepted)
    _SET.write(db, overruled)
    instances.keep_tries(db, tries)
    changes.note_all(db, [(row.dag_id, row.dag_run_id, row.id) for row in rows])
    return states


def refusal(store: Store, token: str, outcome: Outcome) -> str | None:
    """Return why the database would refuse an outcome, or None. Nothing is stored."""
    try:
        with store.writing() as db:
            record(db, {token: outcome}, store.cipher)
            db.rollback()
    except Refused as error:
        return " ".join(str(getattr(error, "orig", error)).split())
    return None


def _result_columns(row: Row, outcome: Outcome, cipher: Cipher) -> dict[str, Any]:
    return {
        "state": outcome.state,
        "end_date": outcome.end_date,
        "duration": (outcome.end_date - (row.start_date or outcome.end_date)).total_seconds(),
        "error": outcome.error and printable(outcome.error),
        "is_forced": row.is_forced and outcome.state not in FINISHED,
        "resumptions": row.resumptions + 1 if outcome.state in SUSPENDED else 0,
        "resume_at": outcome.resume_at,
        "deferral": deferrals.seal(outcome.deferral, cipher) if outcome.deferral else None,
        "output_length": outcome.output_length,
        "skips": outcome.skips or None,
        "rendered_map_index": outcome.rendered_map_index and printable(outcome.rendered_map_index),
        "extra_links": outcome.extra_links or None,
    }


def _publish(db: Db, row: Row, outcome: Outcome) -> None:
    key = InstanceKey(row.dag_id, row.run_id, row.task_id, row.map_index)
    xcoms.put(db, row.dag_run_id, key, outcome.xcoms, outcome.end_date)
    if outcome.state is TaskState.SUCCESS:
        for dataset_update in outcome.updates:
            datasets.publish(db, dataset_update, key, outcome.end_date)


def _ended_try(row: Row, outcome: Outcome) -> TryRecord:
    state = next((s for s in (row.state, outcome.state) if s in FINISHED), TaskState.FAILED)
    error = outcome.error and printable(outcome.error)
    times = (row.queued_dttm, row.start_date, outcome.end_date)
    return TryRecord(row.try_number, state, *times, row.hostname, row.log_path, error)
