"""Scheduled task instances, in the order in which they get slots.

Instances that the same limits apply to share a lane. When the first of a lane has no room, none of
the rest has, so a full pool with any backlog costs one look.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Hashable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from airflow_lite.core.admission import Capacity, Demand
from airflow_lite.core.progress import Instance
from airflow_lite.core.states import TaskState

if TYPE_CHECKING:
    from airflow_lite.scheduler.board import ActiveRun


class _Entry(NamedTuple):
    inverse_priority: int
    date: datetime
    map_index: int
    number: int
    run: ActiveRun
    instance: Instance


class ReadyQueue:
    def __init__(self) -> None:
        self._lanes: dict[Hashable, list[_Entry]] = {}
        self._numbers = itertools.count()

    def __bool__(self) -> bool:
        return bool(self._lanes)

    def add(self, run: ActiveRun, instance: Instance) -> None:
        graph, record = run.progress.graph, run.record
        task = graph.tasks[instance.task_id]
        demand = Demand.of(record.dag_id, record.id, task, record.options)
        if task.max_active_tis_per_dagrun is None:
            is_limited = task.max_active_tis_per_dag is not None
            demand = demand._replace(dag_run_id=0, task_id=task.task_id if is_limited else "")
        priority = graph.priority(task.task_id, instance.try_number)
        order = (-priority, record.sort_date, instance.map_index, next(self._numbers))
        heapq.heappush(self._lanes.setdefault(demand, []), _Entry(*order, run, instance))

    def remove_run(self, run: ActiveRun) -> None:
        for key, lane in list(self._lanes.items()):
            if lane[0].run.dag is run.dag:
                lane[:] = sorted(entry for entry in lane if entry.run is not run)
                if not lane:
                    del self._lanes[key]

    def admit(self, capacity: Capacity) -> Iterator[tuple[ActiveRun, Instance]]:
        """Yield what has room, taking that room. The caller must move each out of `scheduled`."""
        heads = [(lane[0], key) for key, lane in self._lanes.items()]
        heapq.heapify(heads)
        reserved_pools = set()
        while heads and not capacity.is_full:
            (*_, run, instance), key = heapq.heappop(heads)
            is_current = run.progress.by_id.get(instance.id) is instance
            if is_current and instance.state is TaskState.SCHEDULED:
                graph, record = run.progress.graph, run.record
                task = graph.tasks[instance.task_id]
                demand = Demand.of(record.dag_id, record.id, task, record.options)
                if demand.pool in reserved_pools:
                    continue
                if obstacle := capacity.obstacle(demand, graph.spec, task):
                    if obstacle.reserves_pool:
                        reserved_pools.add(demand.pool)
                    continue
                capacity.take(demand)
                yield run, instance
            lane = self._lanes[key]
            heapq.heappop(lane)
            if lane:
                heapq.heappush(heads, (lane[0], key))
            else:
                del self._lanes[key]
