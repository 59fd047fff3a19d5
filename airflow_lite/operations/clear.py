"""Clears task instances, so that the scheduler runs them again."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from msgspec.structs import replace

from airflow_lite.core.records import InstanceRecord, RunOptions, RunRecord
from airflow_lite.core.states import ACTIVE_RUN
from airflow_lite.store import audit, catalog, interventions, kept_state, runs
from airflow_lite.store.database import Db, Store
from airflow_lite.store.retry import retried


@retried
def clear(
    store: Store, targets: list[InstanceRecord], *, by: str, reopen_ended: bool = True
) -> None:
    """Clear what `select_instances` returned. A task that is running is stopped first."""
    now = store.clock()
    with store.intervening() as db:
        clear_instances(db, targets, now, reopen_ended=reopen_ended)
        record_action(db, "clear", targets, by, now)


def clear_instances(
    db: Db, targets: Iterable[InstanceRecord], now: datetime, *, reopen_ended: bool = True
) -> None:
    for dag_id, in_dag in by_dag(targets).items():
        spec = catalog.graph_of(db, catalog.get(db, dag_id)).spec
        retries = {task.task_id: task.retries for task in spec.tasks}
        interventions.clear(db, [instance.id for instance in in_dag], retries, now)
        kept_state.forget(db, (instance.key for instance in in_dag))
        for run in reopen_runs(db, in_dag, now, ended=reopen_ended):
            forget_mark(db, run)


def reopen_runs(
    db: Db, changed: Iterable[InstanceRecord], now: datetime, *, ended: bool = True
) -> list[RunRecord]:
    found = runs.by_ids(db, {instance.dag_run_id for instance in changed})
    reopened = [run for run in found if ended or run.state in ACTIVE_RUN]
    for run in reopened:
        if run.state not in ACTIVE_RUN:
            # What a backfill asked for, such as marking success, ended with that backfill.
            runs.set_options(db, run, RunOptions(only_tasks=run.options.only_tasks))
        runs.reopen(db, run, now)
    return reopened


def forget_mark(db: Db, run: RunRecord) -> None:
    """Let the run's tasks decide its state again."""
    runs.set_options(db, run, replace(run.options, marked=None))


def by_dag(targets: Iterable[InstanceRecord]) -> dict[str, list[InstanceRecord]]:
    grouped = defaultdict(list)
    for instance in targets:
        grouped[instance.dag_id].append(instance)
    return grouped


def record_action(
    db: Db, event: str, targets: list[InstanceRecord], by: str, now: datetime
) -> None:
    def only(values: set[str]) -> str | None:
        return values.pop() if len(values) == 1 else None

    for dag_id, in_dag in by_dag(targets).items():
        run_id, task_id = only({i.run_id for i in in_dag}), only({i.task_id for i in in_dag})
        audit.record(
            db, event, by, now, dag_id=dag_id, run_id=run_id, task_id=task_id, count=len(in_dag)
        )
