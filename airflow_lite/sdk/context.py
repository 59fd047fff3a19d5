"""The mapping that templates, callables and callbacks receive."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from lazy_object_proxy import Proxy

from airflow_lite.sdk.exceptions import AirflowException

Recipe = Callable[[Any], Any]


class Recipes(NamedTuple):
    """How each value is worked out from the task instance."""

    listed: Mapping[str, Recipe] = {}
    unlisted: Mapping[str, Recipe] = {}
    """Keys of other Airflow versions: found when asked for by name, but not iterated."""
    costly: frozenset[str] = frozenset()
    """Keys that need the database."""


if TYPE_CHECKING:
    _PartlyFilledDict = dict[str, Any]
else:

    class _PartlyFilledDict(MutableMapping, dict):
        """Most of `dict`'s own methods would see only the values that are known so far."""

        __getitem__, __setitem__, __ne__ = dict.__getitem__, dict.__setitem__, object.__ne__


class Context(_PartlyFilledDict):
    """A dict, as in Airflow 1.10 and 3, that works out each value when it is first used."""

    _recipes = Recipes()
    _instance: Any = None

    def __init__(self, context: Mapping[str, Any] | None = None, **values: Any) -> None:
        dict.__init__(self, context or (), **values)

    @classmethod
    def following(cls, recipes: Recipes, instance: Any) -> Context:
        context = cls()
        context._recipes, context._instance = recipes, instance
        return context

    def __missing__(self, key: str) -> Any:
        if recipe := self._recipes.listed.get(key):
            return dict.setdefault(self, key, recipe(self._instance))
        return self._recipes.unlisted[key](self._instance)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        dict.pop(self, key, None)
        listed = {name: recipe for name, recipe in self._recipes.listed.items() if name != key}
        self._recipes = self._recipes._replace(listed=listed)

    def __contains__(self, key: object) -> bool:
        return dict.__contains__(self, key) or key in self._recipes.listed

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys((*self._recipes.listed, *dict.keys(self))))

    def __len__(self) -> int:
        return len(self._recipes.listed.keys() | dict.keys(self))

    def __bool__(self) -> bool:
        return bool(self._recipes.listed or dict.keys(self))

    def __repr__(self) -> str:
        return repr(dict(self))

    def __or__(self, other: Mapping[str, Any]) -> Context:  # type: ignore[override]
        merged = self.copy()
        merged.update(other)
        return merged

    def copy(self) -> Context:
        twin = self.following(self._recipes, self._instance)
        dict.update(twin, dict.items(self))
        return twin

    __copy__ = copy

    def knows(self, key: str) -> bool:
        return key in self or key in self._recipes.unlisted

    def known_keys(self) -> list[str]:
        return [*self, *self._recipes.unlisted]

    def unpacked(self, with_unlisted: bool = False) -> dict[str, Any]:
        """Return the values for `**kwargs`. Those that need the database come as lazy proxies."""
        keys = self.known_keys() if with_unlisted else self
        put_off = self._recipes.costly.difference(dict.keys(self))
        return {k: Proxy(partial(self.__getitem__, k)) if k in put_off else self[k] for k in keys}


StateChangeCallback = Callable[[Context], None]

running: list[Any] = []
"""The contexts of the tasks that this process is executing, innermost last."""


def get_current_context() -> Any:
    if not running:
        raise AirflowException("get_current_context() works only while a task is running.")
    return running[-1]


@contextmanager
def set_current_context(context: Any) -> Iterator[Any]:
    running.append(context)
    try:
        yield context
    finally:
        running.pop()


def context_merge(context: MutableMapping[str, Any], *args: Any, **kwargs: Any) -> None:
    context.update(*args, **kwargs)


def context_copy_partial(source: Mapping[str, Any], keys: Any) -> Context:
    return Context({key: source[key] for key in source if key in keys})


DEFAULT_FORMAT_PREFIX, ENV_VAR_FORMAT_PREFIX = "airflow.ctx.", "AIRFLOW_CTX_"
AIRFLOW_VAR_NAME_FORMAT_MAPPING = {
    f"AIRFLOW_CONTEXT_{name.upper()}": {
        "default": DEFAULT_FORMAT_PREFIX + name,
        "env_var_format": ENV_VAR_FORMAT_PREFIX + name.upper(),
    }
    for name in (
        *("dag_id", "task_id", "execution_date", "logical_date", "try_number"),
        *("dag_run_id", "dag_owner", "dag_email"),
    )
}


def context_to_airflow_vars(
    context: Mapping[str, Any], in_env_var_format: bool = False
) -> dict[str, str]:
    """Return what identifies the try, as `AIRFLOW_CTX_*` or as `airflow.ctx.*` names."""
    instance = context.get("task_instance") or context.get("ti")
    variables = environment_of(instance) if hasattr(type(instance), "get_dagrun") else {}
    if in_env_var_format:
        return variables
    return {f"airflow.ctx.{name.split('_', 2)[2].lower()}": v for name, v in variables.items()}


def environment_of(ti: Any) -> dict[str, str]:
    task, record, date = ti.task, ti.record, ti.dag_run.record.execution_date
    is_airflow_3 = task._dag is not None and task._dag.era == 3
    variables = {
        "AIRFLOW_CTX_DAG_OWNER": str(task.owner),
        "AIRFLOW_CTX_DAG_ID": record.dag_id,
        "AIRFLOW_CTX_TASK_ID": record.task_id,
        "AIRFLOW_CTX_TRY_NUMBER": str(record.try_number),
        "AIRFLOW_CTX_DAG_RUN_ID": record.run_id,
    }
    if date:
        name = "AIRFLOW_CTX_LOGICAL_DATE" if is_airflow_3 else "AIRFLOW_CTX_EXECUTION_DATE"
        variables[name] = date.isoformat()
    if email := task.email:
        variables["AIRFLOW_CTX_DAG_EMAIL"] = email if isinstance(email, str) else ",".join(email)
    return variables
