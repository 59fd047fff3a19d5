"""What user code may ask of the metadata database.

A child process sends these to its parent, so it needs no connection of its own. Each has one
handler in `operations.answers`. A `UserError` that the handler raises is raised in the caller.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, Generic, TypeVar, get_args

from airflow_lite.core.codec import Data
from airflow_lite.core.records import (
    ConnectionRecord,
    DagRecord,
    DatasetEventRecord,
    InstanceKey,
    InstanceRecord,
    RunRecord,
    XComRecord,
)
from airflow_lite.core.schedules import Interval
from airflow_lite.core.spec import DagSpec
from airflow_lite.core.states import RunState, RunType, TaskState

Answer = TypeVar("Answer")


class Request(Data, Generic[Answer], tag=True):
    """The type parameter is the type of the answer."""


Backend = Callable[[Request[Any]], Any]


@cache
def answer_type(kind: type) -> Any:
    return get_args(kind.__orig_bases__[0])[0]  # type: ignore[attr-defined]


class GetVariable(Request[str | None]):
    key: str


class SetVariable(Request[None]):
    key: str
    value: str
    description: str | None = None


class DeleteVariable(Request[bool]):
    key: str


class GetConnection(Request[ConnectionRecord | None]):
    conn_id: str


class PushXCom(Request[None]):
    instance: InstanceKey
    key: str
    value: str
    """JSON text."""
    token: str | None = None
    """The pushing launch. A push from a launch that is over is dropped."""


class PullXComs(Request[list[XComRecord]]):
    """None matches anything. The newest run comes first, then by task id and map index."""

    dag_id: str
    run_id: str
    task_ids: list[str] | None = None
    key: str | None = None
    map_indexes: list[int] | None = None
    include_prior_dates: bool = False
    offset: int = 0
    limit: int | None = None


class PullItem(Request[str | None]):
    """One item of the list that an unmapped task returned, as JSON text. None if there is none."""

    instance: InstanceKey
    index: int


class DeleteXComs(Request[None]):
    instance: InstanceKey
    key: str | None = None


class GetDag(Request[DagRecord | None]):
    dag_id: str


class GetDagSpec(Request[DagSpec | None]):
    dag_id: str


class DagIdsWithRuns(Request[list[str]]):
    pass


class FindRuns(Request[list[RunRecord]]):
    """None matches anything. The latest logical date comes first."""

    dag_id: str
    run_ids: list[str] | None = None
    dates: list[datetime] | None = None
    states: list[RunState] | None = None
    run_types: list[RunType] | None = None
    before: datetime | None = None
    earliest: datetime | None = None
    latest: datetime | None = None
    limit: int | None = None


class FindInstances(Request[list[InstanceRecord]]):
    """None matches anything. The latest logical date comes first, then by task and map index."""

    dag_id: str
    run_ids: list[str] | None = None
    dates: list[datetime] | None = None
    task_ids: list[str] | None = None
    states: list[TaskState | None] | None = None
    before: datetime | None = None
    limit: int | None = None


class FindDatasetEvents(Request[list[DatasetEventRecord]]):
    """The updates of a dataset, or those that started a run. The oldest comes first."""

    uri: str | None = None
    dag_run_id: int | None = None
    earliest: datetime | None = None
    latest: datetime | None = None


class GetState(Request[str | None]):
    owner: InstanceKey | str
    """A task instance, or the URI of an asset."""
    key: str


class ChangeState(Request[None]):
    """Without a value it deletes the key, and without a key all of the owner's."""

    owner: InstanceKey | str
    key: str | None = None
    value: str | None = None
    """JSON text."""
    seconds: float | None = None
    """How long it is kept. None is for good."""
    token: str | None = None
    """The changing launch. A change from a launch that is over is dropped."""


class TriggerRun(Request[RunRecord]):
    """Raises `Conflict` if the id or date is taken, unless `reset` asks to clear that run."""

    dag_id: str
    run_id: str | None = None
    logical_date: datetime | None = None
    conf: dict[str, Any] = {}
    reset: bool = False
    run_type: RunType = RunType.MANUAL
    interval: Interval | None = None
    note: str | None = None
    run_after: datetime | None = None


class SetRunInterval(Request[None]):
    """Stores the interval that a custom timetable gives a manual run."""

    dag_run_id: int
    interval: Interval


class ClearInstances(Request[int]):
    """Answers how many were cleared."""

    dag_id: str
    run_ids: list[str]
    task_ids: list[str] | None = None
    only_failed: bool = False
    map_indexes: list[int] | None = None


class MarkInstance(Request[None]):
    instance: InstanceKey
    state: TaskState


class MarkRun(Request[None]):
    dag_id: str
    run_id: str
    state: RunState
