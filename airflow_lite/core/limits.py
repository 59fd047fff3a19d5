"""How large things may be, so that every database can store them and no process chokes on them."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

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
LARGEST_CONF = 1024 * 1024
LARGEST_REQUEST = 16 * 1024 * 1024
LARGEST_IMPORT = 64 * 1024 * 1024
DEEPEST = 100
MOST_MAPPED = 100_000
"""Each input is limited by `[core] max_map_length`, but a product of inputs is not."""
_CONTAINERS = (dict, list, tuple, set, frozenset)


def check_shape(value: Any, what: str, largest: int) -> None:
    """Refuse data that is too deep, or plainly too large, before anything recurses into it.

    A part that occurs many times, as a YAML alias does, is counted each time but visited once.
    """
    level: dict[int, tuple[Any, int]] = {0: ((value,), 1)}
    size = 0
    for _ in range(DEEPEST + 1):
        below: dict[int, tuple[Any, int]] = {}
        for container, times in level.values():
            own_size = len(container)
            for item in container.values() if isinstance(container, dict) else container:
                if isinstance(item, str):
                    own_size += len(item)
                elif isinstance(item, _CONTAINERS):
                    seen = below.get(id(item))
                    below[id(item)] = item, times + seen[1] if seen else times
            size += own_size * times
        if size > largest:
            raise too_large(what, largest)
        if not (level := below):
            return
    raise too_deep(what)


def too_large(what: str, largest: int) -> UserError:
    size = f"{largest // 10**6} MB" if largest % 2**20 else f"{largest >> 20} MiB"
    return UserError(f"{what} may be {size} at most. Keep the data elsewhere and pass its path.")


def too_deep(what: str) -> UserError:
    return UserError(f"{what} is nested more than {DEEPEST} levels deep, or contains itself.")


def check_spec(spec: DagSpec) -> None:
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
