"""The tasks that a DAG defines."""

from datetime import datetime

from msgspec import Struct

from airflow_lite.core.spec import TaskSpec
from airflow_lite.store.reports.slices import Slice
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Sent, TimeDelta, shaped, time_delta
from airflow_lite.web.api.subjects import graph_of
from airflow_lite.web.auth.guard import requires_dag
from airflow_lite.web.auth.permissions import READ

_ORDERS = "task_id owner start_date end_date trigger_rule queue pool retries priority_weight"


class ClassReference(Struct):
    class_name: str


class Task(Struct):
    task_id: str
    task_display_name: str
    class_ref: ClassReference
    operator_name: str
    owner: str
    start_date: datetime | None
    end_date: datetime | None
    trigger_rule: str
    depends_on_past: bool
    wait_for_downstream: bool
    is_mapped: bool
    retries: float
    retry_delay: TimeDelta | None
    retry_exponential_backoff: bool
    execution_timeout: TimeDelta | None
    queue: str
    pool: str
    pool_slots: float
    priority_weight: float
    weight_rule: str
    ui_color: str
    ui_fgcolor: str
    template_fields: list[str]
    downstream_task_ids: list[str]
    doc_md: str | None


class TaskList(Struct):
    tasks: list[Task]
    total_entries: int


class TaskQuery(Sent):
    order_by: str = "task_id"


@endpoint("GET /dags/{dag_id}/tasks", requires_dag(READ))
def get_tasks(dag_id: str, query: TaskQuery) -> TaskList:
    """List the tasks of a DAG."""
    tasks = graph_of(dag_id).spec.tasks
    everything = Slice(limit=len(tasks), order_by=query.order_by)
    ordered, total = everything.cut(tasks, {name: name for name in _ORDERS.split()})
    return TaskList([_task(task) for task in ordered], total)


@endpoint("GET /dags/{dag_id}/tasks/{task_id}", requires_dag(READ))
def get_task(dag_id: str, task_id: str) -> Task:
    """Get a task."""
    return _task(graph_of(dag_id).task(task_id))


def _task(task: TaskSpec) -> Task:
    return shaped(
        Task,
        task,
        task_display_name=task.display_name or task.task_id,
        class_ref=ClassReference(task.operator),
        operator_name=task.operator,
        is_mapped=task.expansion is not None,
        retry_delay=time_delta(task.retry_delay),
        retry_exponential_backoff=bool(task.retry_backoff),
        execution_timeout=time_delta(task.execution_timeout),
        template_fields=list(task.templates),
        downstream_task_ids=list(task.downstream),
        doc_md=task.docs.get("doc_md"),
        **{
            name: float(getattr(task, name))
            for name in ("retries", "pool_slots", "priority_weight")
        },
    )
