"""Makes the runs of a range of dates. The scheduler's own passes then drive them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

import msgspec

from airflow_lite.core.errors import UserError
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import RunOptions, RunRecord
from airflow_lite.core.schedules import Continuous, Listed, Once, Slot, Unscheduled, Window
from airflow_lite.core.spec import DagSpec
from airflow_lite.core.states import FAILED, FINISHED, RunState, RunType
from airflow_lite.operations.clear import clear_instances
from airflow_lite.operations.drafts import draft_slot_run
from airflow_lite.operations.trigger import check_conf, require_loadable
from airflow_lite.store import audit, catalog, changes, instances, runs
from airflow_lite.store.columns import in_batches
from airflow_lite.store.database import Db, Store
from airflow_lite.store.reports import history
from airflow_lite.store.retry import retried

MOST_RUNS = 20_000
_RUNS_PER_COMMIT = 50  # The scheduler waits while a batch is written.


@dataclass(frozen=True, kw_only=True)
class Backfill:
    dag_id: str
    slots: Sequence[Slot]
    task_ids: Sequence[str] | None = None
    """Only these tasks. Their upstream tasks are run only if they are listed too."""
    conf: dict[str, Any] = field(default_factory=dict)
    reset: bool = False
    """Run again what has run before."""
    rerun_failed: bool = False
    backwards: bool = False
    ignore_first_depends_on_past: bool = False
    ignore_upstream: bool = False
    mark_success: bool = False
    pool: str | None = None


def slots_between(spec: DagSpec, start: datetime, end: datetime, now: datetime) -> list[Slot]:
    """Return the runs whose logical dates lie in a range, both ends included."""
    if end < start:
        raise UserError(f"The end date {end.isoformat()} is before the start {start.isoformat()}.")
    if isinstance(spec.schedule, Listed):
        raise UserError(
            f"The DAG {spec.dag_id!r} has a timetable of its own, which only `dags backfill` on "
            "the command line can ask for dates."
        )
    if type(spec.schedule) in (Unscheduled, Once, Continuous):
        return [Slot.covering(start, start)]
    slots = list(islice(spec.schedule.slots(None, Window(start, end), now), MOST_RUNS + 1))
    if len(slots) > MOST_RUNS:
        raise UserError(f"That range has more than {MOST_RUNS} runs. Backfill it in parts.")
    return slots


def backfill(store: Store, wanted: Backfill, *, by: str) -> list[RunRecord]:
    """Queue a run for each slot, also if the DAG is paused, and return them in order of date."""
    return sorted(Rounds(store, wanted, by=by).queue_all(), key=lambda run: run.sort_date)


class Rounds:
    """Queues a backfill's runs, at once or `max_active_runs` at a time."""

    def __init__(self, store: Store, wanted: Backfill, *, by: str) -> None:
        with store.reading() as db:
            dag = catalog.get(db, wanted.dag_id)
            self._graph = catalog.graph_of(db, dag)
        require_loadable(dag)
        _check(store, self._graph, wanted)
        self._store, self._wanted, self._by = store, wanted, by
        self._latest: list[RunRecord] = []
        self.left = list(wanted.slots)[:: -1 if wanted.backwards else 1]

    def queue_all(self) -> list[RunRecord]:
        return self._queue(len(self.left))

    def queue_next(self) -> list[RunRecord]:
        """For when the last round has ended. As in Airflow, none follows one with a failure."""
        if not self.left or self.failed(self._latest):
            return []
        self._latest = self._queue(max(1, self._graph.spec.max_active_runs))
        return self._latest

    def failed(self, ended: Sequence[RunRecord]) -> list[RunRecord]:
        """Return the runs in which a chosen task failed, and those that failed though none did."""
        chosen = set(self._wanted.task_ids or self._graph.tasks)
        row_ids = [run.id for run in ended]
        failures: dict[int, set[str]] = defaultdict(set)
        with self._store.reading() as db:
            for batch in in_batches(row_ids):
                for row_id, task_id, state, _ in history.states(db, batch, None):
                    if state in FAILED:
                        failures[row_id].add(task_id)
            return [
                run
                for run in runs.by_ids(db, row_ids)
                if failures[run.id] & chosen
                or (run.state is RunState.FAILED and not failures[run.id])
            ]

    def _queue(self, count: int) -> list[RunRecord]:
        queued: list[RunRecord] = []
        for batch in in_batches(self.left[:count], _RUNS_PER_COMMIT):
            queued += self._queue_batch(batch)
            del self.left[: len(batch)]
        return queued

    @retried
    def _queue_batch(self, batch: list[Slot]) -> list[RunRecord]:
        wanted, now = self._wanted, self._store.clock()
        is_first = len(self.left) == len(wanted.slots)
        queued: list[RunRecord] = []
        with self._store.intervening() as db:
            dag = catalog.get(db, wanted.dag_id)  # It may have changed since the last round.
            graph = self._graph = catalog.graph_of(db, dag)
            if is_first:
                audit.record(db, "backfill", self._by, now, dag_id=dag.dag_id, runs=len(self.left))
            for slot in batch:
                run = draft_slot_run(dag, graph.spec.era, RunType.BACKFILL_JOB, slot, now)
                run.conf = wanted.conf
                run.options = _options(wanted, is_first=is_first and not queued)
                queued.append(_make_or_reopen(db, graph, run, wanted, now))
        return queued


def _check(store: Store, graph: Graph, wanted: Backfill) -> None:
    check_conf(store.settings, graph.spec, wanted.conf)
    tasks = [graph.task(task_id) for task_id in wanted.task_ids or graph.tasks]
    if wanted.backwards and any(task.depends_on_past for task in tasks):
        raise UserError("A backfill cannot run backwards, because a task has depends_on_past.")


def _options(wanted: Backfill, *, is_first: bool) -> RunOptions:
    return RunOptions(
        only_tasks=None if wanted.task_ids is None else tuple(sorted(wanted.task_ids)),
        ignore_pause=True,
        ignore_past=is_first and wanted.ignore_first_depends_on_past,
        ignore_upstream=wanted.ignore_upstream,
        mark_success=wanted.mark_success,
        pool=wanted.pool,
    )


def _make_or_reopen(
    db: Db, graph: Graph, draft: RunRecord, wanted: Backfill, now: datetime
) -> RunRecord:
    run = runs.existing(db, draft.dag_id, draft.run_id, draft.execution_date)
    if run is None:
        run = runs.create(db, draft, graph, backwards=wanted.backwards)
        changes.note(db, run.dag_id, run.id)
        return run
    chosen = set(wanted.task_ids or graph.tasks)
    present = [i for i in instances.in_runs(db, [run.id]) if i.task_id in chosen]
    again = [i for i in present if wanted.reset or (wanted.rerun_failed and i.state in FAILED)]
    lacks_tasks = chosen - {i.task_id for i in present}
    is_complete = not lacks_tasks and all(i.state in FINISHED for i in present)
    if is_complete and not again and run.state in (RunState.SUCCESS, RunState.FAILED):
        return run
    clear_instances(db, again, now)
    run = runs.get(db, run.dag_id, run.run_id)
    before = run.options.only_tasks
    only = None if before is None or wanted.task_ids is None else tuple(sorted({*before, *chosen}))
    runs.set_options(db, run, msgspec.structs.replace(draft.options, only_tasks=only))
    if wanted.conf:
        runs.set_conf(db, run, wanted.conf)
    runs.reopen(db, run, now)
    return run
