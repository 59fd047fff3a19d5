"""Whether pools and concurrency limits leave room for a task, and if not, why."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from airflow_lite.core.errors import suggestion
from airflow_lite.core.records import RunOptions
from airflow_lite.core.spec import DagSpec, TaskSpec

UNLIMITED = -1


class Demand(NamedTuple):
    """What a launch takes."""

    dag_id: str
    dag_run_id: int
    task_id: str
    pool: str
    slots: int

    @classmethod
    def of(cls, dag_id: str, dag_run_id: int, task: TaskSpec, options: RunOptions) -> "Demand":
        return cls(dag_id, dag_run_id, task.task_id, options.pool or task.pool, task.pool_slots)


class Obstacle(NamedTuple):
    reason: str
    reserves_pool: bool = False
    """The pool's free slots are saved up for this task, or smaller ones would starve it."""
    is_lasting: bool = False
    """Only a person can remove it."""


class Capacity:
    def __init__(
        self, parallelism: int, pools: Mapping[str, int], launched: Iterable[Demand]
    ) -> None:
        self._parallelism, self._pools = parallelism, pools
        self._total = 0
        self._slots: Counter[str] = Counter()
        self._counts: Counter[str | tuple[str | int, str]] = Counter()
        for demand in launched:
            self.take(demand)

    @property
    def is_full(self) -> bool:
        return 0 < self._parallelism <= self._total

    def take(self, demand: Demand) -> None:
        dag_id, run, task_id, pool, slots = demand
        self._total += 1
        self._slots[pool] += slots
        for scope in (dag_id, (dag_id, task_id), (run, task_id)):
            self._counts[scope] += 1

    def hold(self, pool: str, slots: int) -> None:
        """Take slots of a pool for a task that has no process, as a deferred one."""
        self._slots[pool] += slots

    def obstacle(self, demand: Demand, dag: DagSpec, task: TaskSpec) -> Obstacle | None:
        dag_id, run, task_id, _, _ = demand
        for scope, limit, name in (
            (dag_id, dag.max_active_tasks, "The DAG's max_active_tasks"),
            ((dag_id, task_id), task.max_active_tis_per_dag, "Its max_active_tis_per_dag"),
            ((run, task_id), task.max_active_tis_per_dagrun, "Its max_active_tis_per_dagrun"),
        ):
            if limit is not None and self._counts[scope] >= limit:
                return Obstacle(f"{name} is {limit}, and that many are under way.")
        if obstacle := self._pool_obstacle(demand.pool, demand.slots):
            return obstacle
        if self.is_full:
            return Obstacle(f"All {self._parallelism} places of [core] parallelism are taken.")
        return None

    def _pool_obstacle(self, pool: str, needed: int) -> Obstacle | None:
        size = self._pools.get(pool)
        if size is None:
            nearest = suggestion(pool, self._pools)
            return Obstacle(
                f"Its pool {pool!r} does not exist; `pools set` makes one.{nearest}",
                is_lasting=True,
            )
        if size == UNLIMITED or self._slots[pool] + needed <= size:
            return None
        if needed > size:
            return Obstacle(
                f"It needs {needed} slot(s), but the pool {pool!r} has only {size}.",
                is_lasting=True,
            )
        free = max(0, size - self._slots[pool])
        return Obstacle(f"It needs {needed} slot(s) of the pool {pool!r}; {free} are free.", True)
