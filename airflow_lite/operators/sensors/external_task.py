"""Ties a task to a task, a group or a run of another DAG."""

from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from airflow_lite.core.errors import suggestion
from airflow_lite.core.requests import GetDag, GetDagSpec
from airflow_lite.core.spec import DagLink
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.operators.empty import EmptyOperator
from airflow_lite.operators.external_states import Awaited
from airflow_lite.operators.links import ExternalDagLink
from airflow_lite.operators.moments import logical_moment
from airflow_lite.operators.sensors import external_errors as errors
from airflow_lite.operators.sensors.base import BaseSensorOperator, is_deferrable
from airflow_lite.operators.triggers.external_task import WorkflowTrigger
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.callables import determine_kwargs, parameters_of
from airflow_lite.sdk.context import Context
from airflow_lite.sdk.context_values import KNOWN_CONTEXT_KEYS
from airflow_lite.sdk.enums import State
from airflow_lite.sdk.exceptions import AirflowException, AirflowSkipException
from airflow_lite.sdk.timezone import as_moment


class ExternalTaskSensor(BaseSensorOperator):
    """Waits for tasks, a group or, given neither, the whole run at a matching logical date."""

    template_fields: Sequence[str] = (
        "external_dag_id",
        "external_task_id",
        "external_task_ids",
        "external_task_group_id",
    )
    ui_color = "#4db7db"
    operator_extra_links = (ExternalDagLink(),)

    def __init__(
        self,
        external_dag_id: str,
        external_task_id: str | None = None,
        *,
        external_task_ids: Collection[str] | None = None,
        external_task_group_id: str | None = None,
        allowed_states: Iterable[str] | None = None,
        skipped_states: Iterable[str] | None = None,
        failed_states: Iterable[str] | None = None,
        execution_delta: timedelta | None = None,
        execution_date_fn: Callable[..., Any] | None = None,
        check_existence: bool = False,
        poll_interval: float | None = None,
        deferrable: bool | None = None,
        **kwargs: Any,
    ) -> None:
        """`poll_interval` is the time between looks while deferred."""
        super().__init__(**kwargs)
        if sum(map(bool, (external_task_id, external_task_ids, external_task_group_id))) > 1:
            raise ValueError(
                f"Give sensor {self.task_id!r} only one of external_task_id, external_task_ids "
                "and external_task_group_id."
            )
        if execution_delta is not None and execution_date_fn is not None:
            raise ValueError(
                f"Give sensor {self.task_id!r} execution_delta or execution_date_fn, not both."
            )
        self.external_dag_id = external_dag_id
        self.external_task_id = external_task_id
        self.external_task_ids = [external_task_id] if external_task_id else external_task_ids
        self.external_task_group_id = external_task_group_id
        self.allowed_states = list(allowed_states or ["success"])
        self.skipped_states = list(skipped_states or ())
        self.failed_states = list(failed_states or ())
        self.execution_delta = execution_delta
        self.execution_date_fn = execution_date_fn
        self.check_existence = check_existence
        self.poll_interval = poll_interval or min(self.poke_interval, 2.0)
        self.deferrable = is_deferrable(deferrable)
        self._check_states()

    def _check_states(self) -> None:
        given = self.allowed_states + self.skipped_states + self.failed_states
        if len(set(given)) < len(given):
            raise errors.DuplicateStateError(
                f"Sensor {self.task_id!r} has the same state more than once in allowed_states, "
                "skipped_states and failed_states."
            )
        is_for_tasks = self.external_task_ids or self.external_task_group_id
        valid = [None, *TaskState] if is_for_tasks else [*RunState]
        if unknown := [state for state in given if state not in (*valid, State.SHUTDOWN)]:
            raise ValueError(
                f"Sensor {self.task_id!r} waits for {'tasks' if is_for_tasks else 'a run'}, whose "
                f"states are {', '.join(map(str, valid))}, but not {unknown[0]!r}."
            )

    def dag_link(self) -> DagLink:
        task_id = self.external_task_id if isinstance(self.external_task_id, str) else None
        return DagLink("waits_for", str(self.external_dag_id), task_id)

    def execute(self, context: Any) -> Any:
        if not self.deferrable:
            return super().execute(context)
        if not self.poke(context):
            trigger = WorkflowTrigger(
                self.external_dag_id,
                self._get_dttm_filter(context),
                self.external_task_ids,
                self.external_task_group_id,
                self.failed_states,
                self.skipped_states,
                self.allowed_states,
                self.poll_interval,
            )
            timeout = timedelta(seconds=self.timeout)
            self.defer(trigger=trigger, method_name="execute_complete", timeout=timeout)
        return None

    def execute_complete(self, context: Any, event: Any = None) -> None:
        self._accept(event["status"])

    def poke(self, context: Any, session: Any = None) -> bool:
        """`session` is for subclasses that pass Airflow's on."""
        if self.check_existence:
            self._check_existence()
        dates = self._get_dttm_filter(context)
        self.log.info("Looking at %s on %s", self._subject, ", ".join(map(str, dates)))
        awaited = Awaited(
            self.external_dag_id, dates, None, self.external_task_ids, self.external_task_group_id
        )
        return self._accept(
            awaited.verdict(self.allowed_states, self.failed_states, self.skipped_states)
        )

    def _accept(self, verdict: str | None) -> bool:
        if verdict == "failed":
            self._give_up(self._failure(f"The external {self._subject} failed."))
        if verdict == "skipped":
            raise AirflowSkipException(f"The external {self._subject} reached a skipped state.")
        return verdict == "success"

    @property
    def _failure(self) -> type[AirflowException]:
        if self.external_task_ids:
            return errors.ExternalTaskFailedError
        if self.external_task_group_id:
            return errors.ExternalTaskGroupFailedError
        return errors.ExternalDagFailedError

    @property
    def _subject(self) -> str:
        dag = f"DAG {self.external_dag_id}"
        if self.external_task_ids:
            return f"task {', '.join(self.external_task_ids)} of {dag}"
        if self.external_task_group_id:
            return f"group {self.external_task_group_id} of {dag}"
        return dag

    def _get_dttm_filter(self, context: Any) -> list[datetime]:
        """Return the logical dates to look at. Subclasses override it under this name."""
        date = logical_moment(context)
        if self.execution_date_fn is None:
            return [date - self.execution_delta if self.execution_delta else date]
        chosen = _call_with_date(self.execution_date_fn, date, context)
        dates = [chosen] if isinstance(chosen, str) or not isinstance(chosen, Iterable) else chosen
        return [as_moment(date, "The result of execution_date_fn") for date in dates]

    def _check_existence(self) -> None:
        dag_id = self.external_dag_id
        record, spec = ask(GetDag(dag_id)), ask(GetDagSpec(dag_id))
        if record is None or spec is None:
            raise errors.ExternalDagNotFoundError(f"The external DAG {dag_id} does not exist.")
        if not record.is_active:
            raise errors.ExternalDagDeletedError(f"The external DAG {dag_id} was deleted.")
        group_ids = [self.external_task_group_id] if self.external_task_group_id else []
        for kind, wanted, known in (
            ("task", self.external_task_ids or (), {task.task_id for task in spec.tasks}),
            ("task group", group_ids, {group.group_id for group in spec.groups}),
        ):
            for name in set(wanted) - known:
                raise errors.NOT_FOUND[kind](
                    f"The external {kind} {name} does not exist in DAG {dag_id}."
                    + suggestion(name, known)
                )


def _call_with_date(function: Callable[..., Any], date: datetime, context: Context) -> Any:
    parameters = parameters_of(function)
    positional, second = parameters.positional, parameters.required[1:2]
    takes_context = second and second == positional[1:] and second[0] not in KNOWN_CONTEXT_KEYS
    if takes_context or positional[1:] == ("context",):  # Airflow 1.10's form.
        return function(date, context)
    others = context.copy()
    if positional and positional[0] in others:
        del others[positional[0]]
    return function(date, **determine_kwargs(function, [date], others))


class ExternalTaskMarker(EmptyOperator):
    """A recursive clear of this task also clears the task of the other DAG."""

    template_fields: Sequence[str] = ("external_dag_id", "external_task_id", "execution_date")
    ui_color = "#4db7db"
    operator_extra_links = (ExternalDagLink(),)

    def __init__(
        self,
        external_dag_id: str,
        external_task_id: str,
        execution_date: str | datetime = "{{ logical_date.isoformat() }}",
        recursion_depth: int = 10,
        logical_date: str | datetime | None = None,
        **kwargs: Any,
    ) -> None:
        """A clear visits each instance once, so it needs no `recursion_depth` to end."""
        super().__init__(**kwargs)
        date = logical_date or execution_date
        if not isinstance(date, str | datetime):
            raise TypeError(f"The date of marker {self.task_id!r} must be a datetime or a string.")
        if recursion_depth <= 0:
            raise ValueError(f"The recursion_depth of marker {self.task_id!r} must be positive.")
        self.external_dag_id = external_dag_id
        self.external_task_id = external_task_id
        self.execution_date = date.isoformat() if isinstance(date, datetime) else date
        self.recursion_depth = recursion_depth

    @property
    def logical_date(self) -> str:
        return self.execution_date

    def dag_link(self) -> DagLink:
        return DagLink("marker", self.external_dag_id, self.external_task_id, self.execution_date)
