"""Makes the runs that a DAG's schedule or its datasets ask for."""

import logging
from datetime import timedelta

from airflow_lite.core.errors import UserError
from airflow_lite.core.records import RunOptions, RunRecord
from airflow_lite.core.schedules import Interval, Listed, Slot
from airflow_lite.core.states import RunType
from airflow_lite.operations.drafts import draft_run, draft_slot_run
from airflow_lite.scheduler.board import KnownDag
from airflow_lite.scheduler.step import Step
from airflow_lite.store import catalog, dag_files, datasets, runs

log = logging.getLogger(__name__)

_MOST_SLOTS_PER_STEP = 100


def create_runs(step: Step, dag: KnownDag) -> None:
    spec = dag.graph.spec
    may_run = not spec.parent_dag_id and dag.record.holds(RunOptions()) is None
    room = spec.max_active_runs - runs.count_active(step.db, spec.dag_id) if may_run else 0
    room -= _follow_schedule(step, dag, room)
    if room > 0 and spec.datasets:
        _follow_datasets(step, dag)


def _follow_schedule(step: Step, dag: KnownDag, room: int) -> int:
    """Deal with the slots that are due, as far as there is room. Return how many runs it made."""
    last, made = dag.record.last_interval, 0
    for _ in range(_MOST_SLOTS_PER_STEP):
        slot = _next_slot(step, dag, last)
        if slot is None or slot.run_after > step.now or made >= room:
            break
        made += _create_for(step, dag, slot)
        last = slot.interval
    else:
        step.board.dag_agenda.add(dag.record.dag_id, step.now)
    if slot and slot.run_after > step.now:
        step.board.dag_agenda.add(dag.record.dag_id, slot.run_after)
    schedule = dag.graph.spec.schedule
    if slot is None and isinstance(schedule, Listed) and schedule.has_more:
        dag_files.request_parse(step.db, dag.record.fileloc)
    catalog.advance_schedule(step.db, dag.record, last, slot)
    return made


def _next_slot(step: Step, dag: KnownDag, last: Interval | None) -> Slot | None:
    spec = dag.graph.spec
    try:
        return spec.schedule.next_slot(last, spec.window, step.now)
    except (UserError, OverflowError, ValueError) as error:
        log.error("The schedule of %s has no next run: %s", spec.dag_id, error)
        return None


def _create_for(step: Step, dag: KnownDag, slot: Slot) -> bool:
    draft = draft_slot_run(dag.record, dag.graph.spec.era, RunType.SCHEDULED, slot, step.now)
    taken = runs.existing(step.db, draft.dag_id, draft.run_id, draft.execution_date)
    if taken is None:
        runs.create(step.db, draft, dag.graph)
        return True
    # Running one task by hand for this date must not cost the interval its other tasks.
    if taken.run_type is RunType.MANUAL and taken.options.only_tasks is not None:
        runs.set_options(step.db, taken, RunOptions())
        runs.set_interval(step.db, taken.id, slot.interval)
        runs.reopen(step.db, taken, step.now)
        return True
    return False


def _follow_datasets(step: Step, dag: KnownDag) -> None:
    condition = dag.graph.spec.datasets
    waiting = datasets.waiting(step.db, dag.record.dag_id)
    if waiting and condition and condition.is_met({delivery.uri for delivery in waiting}):
        run = runs.create(step.db, _draft_for_updates(step, dag, waiting), dag.graph)
        datasets.consume(step.db, waiting, run.id)


def _draft_for_updates(step: Step, dag: KnownDag, updates: list[datasets.Delivery]) -> RunRecord:
    is_dated = dag.graph.spec.era == 2
    interval = Interval(
        min(update.interval_start or update.timestamp for update in updates),
        max(update.interval_end or update.timestamp for update in updates),
    )
    moment = max(update.timestamp for update in updates)
    while True:
        draft = draft_run(
            dag.record,
            RunType.DATASET_TRIGGERED if is_dated else RunType.ASSET_TRIGGERED,
            named_after=moment,
            logical_date=moment if is_dated else None,
            interval=interval if is_dated else None,
            run_after=min(moment, step.now),
            now=step.now,
        )
        if not runs.existing(step.db, draft.dag_id, draft.run_id, draft.execution_date):
            return draft
        moment += timedelta(microseconds=1)
