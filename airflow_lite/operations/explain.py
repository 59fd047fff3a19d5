"""Says in plain words what a task instance waits for, by the scheduler's own rules."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple

from airflow_lite.core.admission import Demand
from airflow_lite.core.delays import next_launch
from airflow_lite.core.graph import Graph
from airflow_lite.core.progress import Instance, Progress
from airflow_lite.core.records import DagRecord, RunRecord
from airflow_lite.core.requests import FindRuns
from airflow_lite.core.spec import TaskSpec
from airflow_lite.core.states import FINISHED, RunState, TaskState
from airflow_lite.core.trigger_rules import RUN
from airflow_lite.operations.past import past_obstacle
from airflow_lite.store import catalog, instances, jobs, pools, runs
from airflow_lite.store.database import Db, Store

Kind = Literal["state", "scheduler", "pause", "run", "upstream", "past", "delay", "limit", "pool"]
_MOST_NAMED = 10
_UNDER_WAY = {
    TaskState.QUEUED: "It is queued: an executor is about to start it.",
    TaskState.RUNNING: "It is running.",
    TaskState.RESTARTING: "It was cleared while running, and starts again when it has stopped.",
    TaskState.DEFERRED: "It is deferred, and goes on when its trigger fires.",
}


class Reason(NamedTuple):
    kind: Kind
    text: str


def why_not_running(
    store: Store, db: Db, run: RunRecord, task_id: str, map_index: int = -1
) -> list[Reason]:
    """Return every obstacle. The run need not be stored: its tasks then have no state."""
    dag = catalog.get(db, run.dag_id)
    graph = catalog.graph_of(db, dag)
    task = graph.task(task_id)
    stored = instances.for_scheduling(db, run.id)
    blank = (Instance(number, each, -1, None) for number, each in enumerate(graph.tasks))
    progress = Progress(graph, run.options, stored if run.id else blank)
    instance = progress.by_task[task_id].get(map_index)
    if instance is None:
        return [Reason("state", f"The run {run.run_id} has no such instance of this task.")]
    if instance.state in _UNDER_WAY:
        return [Reason("state", _UNDER_WAY[instance.state])]
    reasons = [*_upstream_reasons(progress, task, instance)]
    if past := past_obstacle(db, graph, run, task):
        reasons.append(Reason("past", past))
    if instance.state in FINISHED:
        text = f"It has the state {instance.state}. Clear it to run it again."
        return [Reason("state", text), *reasons]
    due = next_launch(task, instance, timedelta(seconds=store.settings.max_task_retry_delay))
    if due and due > store.clock():
        what = "retry" if instance.state is TaskState.UP_FOR_RETRY else "next poke"
        reasons.append(Reason("delay", f"Its {what} is due at {due.isoformat(' ', 'seconds')}."))
    demand = Demand.of(run.dag_id, run.id, task, run.options)
    if obstacle := pools.capacity(db, store.settings.parallelism).obstacle(
        demand, graph.spec, task
    ):
        reasons.append(Reason("pool" if obstacle.is_lasting else "limit", obstacle.reason))
    return [*_run_reasons(store, db, dag, graph, run), *reasons]


def lasting_obstacle(store: Store, db: Db, waiting: list[RunRecord]) -> str | None:
    """Return why runs of one DAG cannot go on without a person's help, or None if they can."""
    if not waiting:
        return None
    running = runs.find(db, FindRuns(waiting[0].dag_id, states=[RunState.RUNNING]))
    found = instances.in_runs(db, [run.id for run in running])
    if any(i.state and i.state not in {*FINISHED, TaskState.SCHEDULED} for i in found):
        return None
    first = min(waiting, key=lambda run: run.sort_date)
    for instance in instances.in_runs(db, [first.id]):
        if instance.state not in FINISHED:
            reasons = why_not_running(store, db, first, instance.task_id, instance.map_index)
            for reason in reasons:
                if reason.kind in ("past", "pause", "pool"):
                    return f"{instance.task_id} cannot start in {first.run_id}. {reason.text}"
    return None


def _run_reasons(
    store: Store, db: Db, dag: DagRecord, graph: Graph, run: RunRecord
) -> Iterator[Reason]:
    if not run.id:
        yield Reason("run", "There is no run for that date yet.")
    if not jobs.live_leader(store, db) and not runs.owner_of(db, run.id):
        yield Reason("scheduler", "No scheduler is running. Start `airflow-lite scheduler`.")
    if hold := dag.holds(run.options):
        yield Reason("pause", hold)
    if run.state in (RunState.SUCCESS, RunState.FAILED):
        yield Reason("run", f"Its run has ended ({run.state}). Clear the task to run it.")
    elif run.run_after > store.clock():
        yield Reason("run", f"Its run is due at {run.run_after.isoformat(' ', 'seconds')}.")
    elif run.state is RunState.QUEUED:
        limit = graph.spec.max_active_runs
        if len(runs.find(db, FindRuns(run.dag_id, states=[RunState.RUNNING]))) >= limit:
            yield Reason(
                "run", f"Its run is queued: max_active_runs is {limit}, and all are taken."
            )


def _upstream_reasons(progress: Progress, task: TaskSpec, instance: Instance) -> Iterator[Reason]:
    verdict = progress.verdict(task, instance.map_index)
    if verdict.state is RUN and task.expansion:
        verdict = progress.input_verdict(task.expansion)
    if verdict.state is not RUN:
        states = [
            f"{each.name} is {each.state or 'waiting'}"
            for parent in progress.graph.upstream[task.task_id]
            for each in progress.by_task[parent].values()
            if each.state is not TaskState.SUCCESS
        ]
        more = f" and {len(states) - _MOST_NAMED} more" if len(states) > _MOST_NAMED else ""
        upstream = f" Upstream: {', '.join(states[:_MOST_NAMED])}{more}." if states else ""
        yield Reason("upstream", verdict.reason + upstream)
