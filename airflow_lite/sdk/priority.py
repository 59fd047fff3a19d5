"""Custom priority weights. The scheduler runs no user code, so they are asked for at parse."""

from abc import ABC, abstractmethod
from types import SimpleNamespace
from typing import Any

from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.module_loading import import_string

_TRIES_AFTER_CLEARS = 16
_MOST_TRIES = 256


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


class _FutureInstance(SimpleNamespace):
    def __getattr__(self, name: str) -> Any:
        raise AirflowException(
            f"The weight_rule of {self.task_id!r} reads {name!r}, but airflow-lite calls it when "
            f"the file is parsed, so it can read only {', '.join(vars(self))}."
        )


def weights_by_try(task: Any) -> tuple[int, ...]:
    """Return the weight of the first try, the second and so on, until it stays the same."""
    if not isinstance(task.weight_rule, PriorityWeightStrategy):
        return ()
    known = {name: getattr(task, name) for name in ("dag_id", "task_id", "pool", "queue")}
    known |= {"task": task, "operator": task.task_type, "max_tries": task.retries}
    weights = [
        int(task.weight_rule.get_weight(_FutureInstance(**known, try_number=made)))
        for made in range(min((task.retries or 0) + _TRIES_AFTER_CLEARS, _MOST_TRIES))
    ]
    while len(weights) > 1 and weights[-1] == weights[-2]:
        weights.pop()
    return tuple(weights)
