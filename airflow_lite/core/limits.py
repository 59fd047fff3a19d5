"""What a DAG may be, so that every database can store it and the scheduler can work on it."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

import msgspec

from airflow_lite.core.codec import to_json
from airflow_lite.core.errors import UserError
from airflow_lite.core.spec import DagSpec, TaskSpec

LONGEST_NAME = 250
LONGEST_URI = 700
MOST_TASKS = 100_000
LARGEST_NUMBER = 2**30
LONGEST_DURATION = timedelta(days=365 * 1000)
LONGEST_XCOM_KEY = 512
LARGEST_XCOM = 100_000_000


def check_spec(spec: DagSpec) -> None:
    if len(spec.tasks) > MOST_TASKS:
        raise UserError(f"It has {len(spec.tasks)} tasks, and {MOST_TASKS} is the limit. Split it.")
    try:
        msgspec.json.decode(to_json(spec), type=DagSpec)
    except msgspec.ValidationError as error:
        raise UserError(f"An argument has the wrong type: {error}") from None
    if problem := next(_dag_problems(spec), None):
        raise UserError(problem)
    for task in spec.tasks:
        if problem := next(_task_problems(task), None):
            raise UserError(f"In the task {task.task_id[:40]!r}, {problem}")


def _dag_problems(dag: DagSpec) -> Iterator[str]:
    yield from _unstorable((dag.dag_id, *dag.tags), LONGEST_NAME)
    yield from _unstorable(dag.datasets.uris() if dag.datasets else (), LONGEST_URI)
    yield from _unstorable((dag.description, dag.display_name), LARGEST_NUMBER)
    yield from _too_large(dag, "max_active_runs", "max_active_tasks", "dagrun_timeout")


def _task_problems(task: TaskSpec) -> Iterator[str]:
    yield from _unstorable((task.task_id, task.operator, task.pool, task.queue), LONGEST_NAME)
    yield from _unstorable((*task.outlets, task.owner), LONGEST_URI)
    yield from _too_large(task, "retries", "pool_slots", "retry_delay", "sla")


def _unstorable(texts: Iterable[str | None], longest: int) -> Iterator[str]:
    for text in filter(None, texts):
        if len(text) > longest:
            yield f"{text[:40]!r}... has more than {longest} characters."
        if "\0" in text:
            yield f"{text[:40]!r} has a NUL character."


def _too_large(part: DagSpec | TaskSpec, *names: str) -> Iterator[str]:
    for name in names:
        value = getattr(part, name)
        limit = LONGEST_DURATION if isinstance(value, timedelta) else LARGEST_NUMBER
        if value is not None and abs(value) > limit:
            yield f"{name} is {value}, and {limit} is the limit."
