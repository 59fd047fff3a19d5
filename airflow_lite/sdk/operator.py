"""The base class of every operator."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, Self

from airflow_lite.core.spec import RETURN_KEY, DagLink
from airflow_lite.sdk.default_args import defaults_for, taking_defaults
from airflow_lite.sdk.exceptions import (
    AirflowFailException,
    AirflowSkipException,
    TaskDeferralError,
    TaskDeferralTimeout,
    TaskDeferred,
)
from airflow_lite.sdk.mapped import OperatorPartial
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.task_options import OPTIONS, TaskOptions, set_options
from airflow_lite.sdk.templating import Templated
from airflow_lite.sdk.xcom_arg import XComArg

if TYPE_CHECKING:
    from airflow_lite.sdk.dag import DAG
    from airflow_lite.sdk.task_group import TaskGroup

RESUME_FAILED = "__fail__"
"""The method name with which a try is resumed when its trigger failed or timed out."""
RESUME_ENDED = "__end__"
"""The method name with which a try is resumed when its trigger has decided how it ends."""
RESUME_AFRESH = "__afresh__"
"""The method name with which a try executes from its start again, and finds the event itself."""

_RESET = frozenset({*OPTIONS.values(), "params"}) - {
    "_logger_name",
    "provide_context",
    "render_template_as_native_obj",
    "retry_policy",
}
"""The options of Airflow 2. Its operators may use the other names for their own ends."""


class BaseOperator(TaskNode, Templated):
    """Subclasses implement `execute`. `TaskOptions` lists the arguments and their defaults."""

    inherits_from_empty_operator = False
    shallow_copy_attrs: Sequence[str] = ()
    start_from_trigger = False
    start_trigger_args: Any = None
    supports_lineage = False
    _hidden_options: tuple[str, ...] = ()

    def __init__(
        self,
        task_id: str,
        dag: DAG | None = None,
        task_group: TaskGroup | None = None,
        default_args: dict[str, Any] | None = None,
        _unmapped_from: TaskNode | None = None,
        **options: Any,
    ) -> None:
        if self.__dict__:  # As in Airflow, what a subclass has set so far is no option's value.
            for name in _RESET.intersection(self.__dict__):
                del self.__dict__[name]
        for name in self._hidden_options:  # Nor is an attribute of its class.
            self.__dict__[name] = getattr(TaskOptions, name, None)
        if options:
            set_options(self, options)
        if _unmapped_from is not None:
            _unmapped_from.lend_place_to(self)  # type: ignore[attr-defined]
            return
        self._join_dag(task_id, dag, task_group)
        if default_args or (self.task_group and self.task_group.default_args):
            place = {"dag": self._dag, "task_group": self.task_group, "default_args": default_args}
            self._default_params = copy.copy(defaults_for(place).get("params"))

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "__init__" in vars(cls) or not hasattr(cls.__init__, "accepted"):
            cls.__init__ = taking_defaults(cls.__init__)  # type: ignore[method-assign]
        own = (vars(base) for base in cls.__mro__ if base not in BaseOperator.__mro__)
        cls._hidden_options = tuple(
            _RESET.intersection(n for names in own for n in names) - {"params"}
        )
        if isinstance(cls.template_fields, str):  # ("sql") for ("sql",)
            cls.template_fields = (cls.template_fields,)

    @classmethod
    def partial(cls, **kwargs: Any) -> OperatorPartial:
        """Fix the arguments that all instances of a mapped task share. `expand` gives the rest."""
        return OperatorPartial(cls, kwargs)

    def execute(self, context: Any) -> Any:
        raise NotImplementedError(f"{self.task_type} must define execute(self, context).")

    def pre_execute(self, context: Any) -> None:
        for entity in (*self.__dict__.get("inlets", ()), *self.__dict__.get("outlets", ())):
            if hasattr(entity, "template_fields"):  # One of `airflow.lineage.entities`.
                self.render_template(entity, context)
        if self._pre_execute_hook:
            self._pre_execute_hook(context)

    def post_execute(self, context: Any, result: Any = None) -> None:
        if self._post_execute_hook:
            self._post_execute_hook(context, result)

    def on_kill(self) -> None:
        """Stop what `execute` started. Called on a timeout, and when the task is stopped."""

    def dag_link(self) -> DagLink | None:
        """Return how this task ties its DAG to another one."""
        return None

    def defer(
        self,
        *,
        trigger: Any,
        method_name: str,
        kwargs: dict[str, Any] | None = None,
        timeout: timedelta | float | None = None,
    ) -> NoReturn:
        raise TaskDeferred(trigger=trigger, method_name=method_name, kwargs=kwargs, timeout=timeout)

    def resume_execution(
        self, next_method: str, next_kwargs: dict[str, Any] | None, context: Any
    ) -> Any:
        """Go on after a deferral. Raises `TaskDeferralError` if the trigger did not fire."""
        arguments = next_kwargs or {}
        if next_method == RESUME_ENDED:
            return _end_as_triggered(context, **arguments["event"])
        if next_method != RESUME_FAILED:
            return getattr(self, next_method)(context=context, **arguments)
        if arguments.get("timed_out"):
            raise TaskDeferralTimeout("The trigger did not fire before its timeout.")
        raise TaskDeferralError(arguments.get("error", "The trigger failed."))

    def xcom_push(self, context: Any, key: str, value: Any, **options: Any) -> None:
        context["ti"].xcom_push(key=key, value=value, **options)

    def xcom_pull(
        self,
        context: Any,
        task_ids: Any = None,
        dag_id: str | None = None,
        key: str | None = RETURN_KEY,
        include_prior_dates: bool = False,
        session: Any = None,
    ) -> Any:
        return context["ti"].xcom_pull(
            task_ids=task_ids, dag_id=dag_id, key=key, include_prior_dates=include_prior_dates
        )

    def set_xcomargs_dependencies(self) -> None:
        """Put this task after each task whose output is in one of its template fields."""
        for name in self.template_fields:
            value = getattr(self, name, None)
            if value is not None and type(value) is not str:
                XComArg.apply_upstream_relationship(self, value)

    def prepare_for_execution(self) -> Self:
        """Return the copy that one try renders and executes."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self.prepare_for_execution()
        shared = {"_log", "_dag", "task_group", *self.shallow_copy_attrs}
        for name, value in vars(self).items():
            # Only when its whole DAG is being copied does a task get another.
            is_shared = name in shared and id(value) not in memo
            vars(twin)[name] = value if is_shared else copy.deepcopy(value, memo)
        return twin

    def run(self, *args: Any, **kwargs: Any) -> None:
        """Run the task here and now for some dates, as users' tests do."""
        self.dag._local_runs().run_operator(self, *args, **kwargs)

    def clear(self, *args: Any, **kwargs: Any) -> Any:
        return self.dag.clear([self.task_id], *args, **kwargs)

    def get_task_instances(
        self, start_date: Any = None, end_date: Any = None, session: Any = None
    ) -> list[Any]:
        runs = self.dag.get_dagruns_between(start_date, end_date)
        found = (instance for run in runs for instance in run.get_task_instances())
        return [instance for instance in found if instance.task_id == self.task_id]

    @cached_property
    def schedule_interval(self) -> Any:
        """Airflow 1.10's."""
        return self.dag.schedule_interval

    def dry_run(self) -> None:
        for name in self.template_fields:
            self.log.info("%s: %s", name, getattr(self, name))


def _end_as_triggered(context: Any, state: str, xcoms: dict[str, Any]) -> None:
    for key, value in xcoms.items():
        context["ti"].xcom_push(key, value)
    if state != "success":
        ending = AirflowSkipException if state == "skipped" else AirflowFailException
        raise ending(f"The trigger ended the task as {state}.")


def _declare_options(init: Callable[..., None]) -> Callable[..., None]:
    """Libraries that generate DAGs read the signature to learn which arguments there are."""
    *named, _, rest = inspect.signature(init).parameters.values()
    defaults = {
        name: None if name.endswith("_callback") else vars(TaskOptions).get(OPTIONS[name])
        for name in OPTIONS
    }
    options = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
        for name, default in defaults.items()
    ]
    # An old file's default_args may hold `xcom_push` for its Bash tasks alone.
    wrapped = taking_defaults(init, {*(p.name for p in named[1:]), *OPTIONS} - {"xcom_push"})
    wrapped.__signature__ = inspect.Signature([*named, *options, rest])  # type: ignore[attr-defined]
    return wrapped


BaseOperator.__init__ = _declare_options(BaseOperator.__init__)  # type: ignore[method-assign]


class BaseAsyncOperator(BaseOperator):
    """Subclasses implement `aexecute`, a coroutine."""

    is_async = True

    async def aexecute(self, context: Any) -> Any:
        raise NotImplementedError(f"{self.task_type} must define aexecute(self, context).")

    def execute(self, context: Any) -> Any:
        import asyncio

        return asyncio.run(self.aexecute(context))
