"""Which task instances a clear or a mark reaches. Showing this list is the preview."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from airflow_lite.core.clock import plain_utc
from airflow_lite.core.errors import NotFound, UserError, suggestion
from airflow_lite.core.graph import Graph
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.requests import FindRuns
from airflow_lite.core.spec import DagLink
from airflow_lite.core.states import TaskState
from airflow_lite.store import catalog, runs
from airflow_lite.store.database import Db
from airflow_lite.store.reports import reach

_FOLLOWED = ("subdag", "marker")


@dataclass(frozen=True, kw_only=True)
class Selection:
    """None matches anything. Dates are logical dates, both ends included."""

    dag_id: str
    task_ids: Collection[str] | None = None
    map_indexes: Collection[int] | None = None
    """Applies to the tasks that are named, not to their relatives."""
    run_ids: Collection[str] | None = None
    earliest: datetime | None = None
    latest: datetime | None = None
    upstream: bool = False
    downstream: bool = False
    recursive: bool = False
    """Reach into sub-DAGs, and through ExternalTaskMarkers into other DAGs."""
    with_setups: bool = False
    """Include the setup and teardown tasks that running the others again needs."""
    states: Collection[TaskState | None] | None = None

    def around(self, run: RunRecord, *, past: bool = False, future: bool = False) -> "Selection":
        """Narrow to one run, and to those before or after it if asked."""
        if not (past or future):
            return replace(self, run_ids=[run.run_id])
        date = run.sort_date
        return replace(self, earliest=None if past else date, latest=None if future else date)


def regex(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise UserError(f"{pattern!r} is not a regular expression: {error}.") from None


def matching_tasks(graph: Graph, pattern: str) -> list[str]:
    """Return the tasks whose id contains a regular expression."""
    found = list(filter(regex(pattern).search, graph.tasks))
    if not found:
        nearest = suggestion(pattern.strip("^$"), graph.tasks)
        raise NotFound(f"No task of the DAG {graph.spec.dag_id!r} matches {pattern!r}.{nearest}")
    return found


def select_instances(db: Db, selection: Selection) -> list[InstanceRecord]:
    found: dict[int, InstanceRecord] = {}
    pending = [selection]
    while pending:
        part = pending.pop()
        graph = catalog.graph_of(db, catalog.get(db, part.dag_id))
        for instance in _in_one_dag(db, graph, part, selection.states):
            if instance.id not in found:
                found[instance.id] = instance
                task = graph.tasks.get(instance.task_id)
                if part.recursive and task and task.link and catalog.find(db, task.link.dag_id):
                    pending += _linked(task.link, runs.get(db, part.dag_id, instance.run_id))
    states = selection.states
    return [instance for instance in found.values() if states is None or instance.state in states]


def _in_one_dag(
    db: Db, graph: Graph, part: Selection, states: Collection[TaskState | None] | None
) -> Iterator[InstanceRecord]:
    """Those that are not in `states` may be left out, unless they lead to other DAGs."""
    run_ids = None if part.run_ids is None else list(part.run_ids)
    wanted = FindRuns(part.dag_id, run_ids, earliest=part.earliest, latest=part.latest)
    named = set(graph.tasks if part.task_ids is None else part.task_ids)
    relatives = graph.descendants(named) if part.downstream else set()
    relatives |= graph.ancestors(named) if part.upstream else set()
    if part.with_setups:
        relatives |= graph.setups_and_teardowns(named | relatives)
    # In a mapped group, the relatives of one index are those of the same index.
    groups = {graph.tasks[t].mapped_group for t in named if t in graph.tasks} - {None}
    indexed = named | {t for t in relatives if graph.tasks[t].mapped_group in groups}
    task_ids = named | relatives
    links = {task.task_id for task in graph.spec.tasks if task.link and task.link.kind in _FOLLOWED}
    leads_on = part.recursive and not links.isdisjoint(task_ids)
    for instance in reach.instances(db, wanted, task_ids, None if leads_on else states):
        if instance.task_id in indexed:
            is_selected = part.map_indexes is None or instance.map_index in part.map_indexes
        else:
            is_selected = instance.task_id in relatives
        if is_selected:
            yield instance


def _linked(link: DagLink, run: RunRecord) -> list[Selection]:
    other = Selection(dag_id=link.dag_id, recursive=True, downstream=True, with_setups=True)
    if link.kind == "subdag":
        return [replace(other, run_ids=[run.run_id])]
    if link.kind == "marker" and link.task_id and run.execution_date:
        date = _marker_date(link, run)
        return [replace(other, task_ids=[link.task_id], earliest=date, latest=date)]
    return []


def _marker_date(link: DagLink, run: RunRecord) -> datetime:
    if link.date_template is None:
        return run.sort_date
    from airflow_lite.operations.date_templates import render_date  # It loads Jinja and pendulum.

    return plain_utc(render_date(link.date_template, run))
