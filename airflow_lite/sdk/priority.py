"""Custom priority weights. The scheduler runs no user code, so they are asked for at parse."""

from abc import ABC, abstractmethod
from types import SimpleNamespace
from typing import Any, Self

from airflow_lite.sdk.exceptions import AirflowClusterPolicyError
from airflow_lite.sdk.module_loading import import_string

_TRIES_AFTER_CLEARS = 16
_MOST_TRIES = 256
_KNOWN_OF_TASK = (
    "dag_id",
    "task_id",
    "pool",
    "pool_slots",
    "priority_weight",
    "queue",
    "executor_config",
)


class PriorityWeightStrategy(ABC):
    @abstractmethod
    def get_weight(self, ti: Any) -> int:
        """`ti.try_number` is how many tries have been made."""


def as_strategy(value: Any) -> PriorityWeightStrategy | None:
    """Takes an instance, its class, or the dotted path of its class."""
    if isinstance(value, str) and "." in value:
        value = import_string(value)
    if isinstance(value, type) and issubclass(value, PriorityWeightStrategy):
        return value()
    return value if isinstance(value, PriorityWeightStrategy) else None


class FutureInstance(SimpleNamespace):
    """What is known of a task's instances while its file is parsed. `_reader` is who asks."""

    @classmethod
    def of(cls, task: Any, tries_made: int, reader: str) -> Self:
        known = {name: getattr(task, name) for name in _KNOWN_OF_TASK}
        known |= {"task": task, "operator": task.task_type, "max_tries": task.retries}
        return cls(**known, try_number=tries_made, _reader=reader)

    def __getattr__(self, name: str) -> Any:
        raise AirflowClusterPolicyError(
            f"{self._reader} reads {name!r}, but airflow-lite calls it when the file is parsed, "
            f"so it can read only {', '.join(known for known in vars(self) if known[0] != '_')}."
        )


def weights_by_try(task: Any) -> tuple[int, ...]:
    """Return the weight of the first try, the second and so on, until it stays the same."""
    if not isinstance(task.weight_rule, PriorityWeightStrategy):
        return ()
    reader = f"The weight_rule of {task.task_id!r}"
    weights = [
        int(task.weight_rule.get_weight(FutureInstance.of(task, made, reader)))
        for made in range(min((task.retries or 0) + _TRIES_AFTER_CLEARS, _MOST_TRIES))
    ]
    while len(weights) > 1 and weights[-1] == weights[-2]:
        weights.pop()
    return tuple(weights)
