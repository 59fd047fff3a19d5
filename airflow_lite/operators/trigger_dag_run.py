"""Starts a run of another DAG, and can wait for its end."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import Conflict, NotFound
from airflow_lite.core.records import RunRecord
from airflow_lite.core.requests import FindRuns, GetDag, TriggerRun
from airflow_lite.core.spec import DagLink
from airflow_lite.core.states import RunState
from airflow_lite.operators.links import TriggerDagRunLink
from airflow_lite.operators.sensors.base import is_deferrable
from airflow_lite.operators.triggers.external_task import DagStateTrigger
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.exceptions import (
    AirflowException,
    AirflowSkipException,
    DagNotFound,
    DagRunAlreadyExists,
)
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.timezone import as_moment

_FIRST_PAUSE = 0.05


@dataclass
class DagRunOrder:
    """What Airflow 1.10's `python_callable` fills in and returns."""

    run_id: str | None = None
    payload: Any = None


def run_conf(conf: Any) -> dict[str, Any]:
    """Return `conf` as the run will read it. A template may have given it as JSON text."""
    try:
        value = json.loads(conf if isinstance(conf, str) else json.dumps(conf or {}))
    except (TypeError, ValueError) as error:
        raise AirflowException(f"conf must be a dict that JSON can hold: {error}") from None
    if not isinstance(value, dict):
        raise AirflowException(f"conf must be a dict, not a {type(value).__name__}.")
    return value


def start_run(
    dag_id: str,
    run_id: str | None,
    date: datetime | None,
    conf: Any,
    reset: bool = False,
    **options: Any,
) -> RunRecord:
    try:
        return ask(TriggerRun(dag_id, run_id, date, run_conf(conf), reset, **options))
    except NotFound as error:
        raise DagNotFound(str(error)) from None
    except Conflict as error:
        raise DagRunAlreadyExists(str(error)) from None


def _is_true(flag: object) -> bool:
    """A template renders False as text."""
    return flag.strip().lower() in ("true", "1", "yes") if isinstance(flag, str) else bool(flag)


class TriggerDagRunOperator(BaseOperator):
    template_fields: Sequence[str] = (
        "trigger_dag_id",
        "trigger_run_id",
        "logical_date",
        "conf",
        "wait_for_completion",
        "skip_when_already_exists",
    )
    template_fields_renderers = {"conf": "py"}
    ui_color = "#ffefeb"
    operator_extra_links = (TriggerDagRunLink(),)

    def __init__(
        self,
        trigger_dag_id: str,
        *,
        trigger_run_id: str | None = None,
        conf: dict[str, Any] | str | None = None,
        logical_date: Any = NOTSET,
        run_after: Any = None,
        reset_dag_run: bool = False,
        wait_for_completion: bool | str = False,
        poke_interval: float = 60,
        allowed_states: Iterable[str] | None = None,
        failed_states: Iterable[str] | None = None,
        skip_when_already_exists: bool | str = False,
        fail_when_dag_is_paused: bool = False,
        note: str | None = None,
        deferrable: bool | None = None,
        execution_date: str | datetime | None = None,
        **kwargs: Any,
    ) -> None:
        """`execution_date` and `python_callable` are the older spellings."""
        # Not a named parameter, or it would be filled from default_args meant for other tasks.
        self.python_callable = kwargs.pop("python_callable", None)
        super().__init__(**kwargs)
        self.trigger_dag_id = trigger_dag_id
        self.trigger_run_id = trigger_run_id
        self.conf = conf
        self.logical_date = execution_date or (None if logical_date is NOTSET else logical_date)
        # With Airflow 3's defaults, an explicit None or a run_after makes a run with no date.
        self.run_after = None if run_after is NOTSET else run_after
        self._may_be_undated = logical_date is None or self.run_after is not None
        self.note = note
        self.reset_dag_run = reset_dag_run
        self.wait_for_completion = wait_for_completion
        self.poke_interval = poke_interval
        self.allowed_states = [RunState(state) for state in allowed_states or ["success"]]
        self.failed_states = [
            RunState(state) for state in (["failed"] if failed_states is None else failed_states)
        ]
        if failed_states is None and RunState.FAILED in self.allowed_states:
            self.failed_states = []
        self.skip_when_already_exists = skip_when_already_exists
        self.fail_when_dag_is_paused = fail_when_dag_is_paused
        self.deferrable = is_deferrable(deferrable)

    @property
    def execution_date(self) -> Any:
        return self.logical_date

    @execution_date.setter
    def execution_date(self, date: Any) -> None:
        self.logical_date = date

    def dag_link(self) -> DagLink:
        return DagLink("triggers", str(self.trigger_dag_id))

    def execute(self, context: Any) -> None:
        if self.python_callable and not self._take_order(self.python_callable, context):
            self.log.info("python_callable returned nothing, so no run is triggered.")
            return
        run = self._trigger()
        self.trigger_run_id = run.run_id
        self.log.info("Triggered run %s of DAG %s", run.run_id, run.dag_id)
        if ti := context and context.get("ti"):
            ti.xcom_push("trigger_run_id", run.run_id)
            if run.execution_date:
                ti.xcom_push("trigger_execution_date_iso", run.execution_date.isoformat())
        if _is_true(self.wait_for_completion):
            self._wait_for(run.run_id)

    def _take_order(self, decide: Callable[..., DagRunOrder | None], context: Any) -> bool:
        date = self._date() or utcnow()
        order = decide(context, DagRunOrder(f"trig__{date.isoformat()}", self.conf))
        if order:
            self.trigger_run_id, self.conf = order.run_id, order.payload
        return bool(order)

    def _date(self) -> datetime | None:
        if self.logical_date:
            return as_moment(self.logical_date, "logical_date")
        return None if self._may_be_undated else utcnow()

    def _trigger(self) -> RunRecord:
        dag_id = self.trigger_dag_id
        if self.fail_when_dag_is_paused and (dag := ask(GetDag(dag_id))) and dag.is_paused:
            raise AirflowException(f"DAG {dag_id} is paused, and fail_when_dag_is_paused is set.")
        run_id = str(self.trigger_run_id) if self.trigger_run_id else None
        after = as_moment(self.run_after, "run_after") if self.run_after else None
        options: Any = {"reset": self.reset_dag_run, "note": self.note, "run_after": after}
        try:
            return start_run(dag_id, run_id, self._date(), self.conf, **options)
        except DagRunAlreadyExists as error:
            if _is_true(self.skip_when_already_exists):
                raise AirflowSkipException(str(error)) from None
            raise

    def _wait_for(self, run_id: str) -> None:
        if self.deferrable:
            trigger = DagStateTrigger(
                self.trigger_dag_id,
                self.allowed_states + self.failed_states,
                poll_interval=self.poke_interval,
                run_ids=[run_id],
            )
            self.defer(trigger=trigger, method_name="execute_complete")
        pause = _FIRST_PAUSE  # Most runs end long before the default interval has passed.
        while not self._has_ended(run_id):
            time.sleep(min(pause, self.poke_interval))
            pause = min(pause * 1.3, self.poke_interval)

    def execute_complete(self, context: Any, event: Any) -> None:
        _, arguments = event
        run_id = self.trigger_run_id = arguments["run_ids"][0]
        # The run may have been cleared since the trigger fired.
        if not self._has_ended(run_id):
            self._wait_for(run_id)

    def _has_ended(self, run_id: str) -> bool:
        runs = ask(FindRuns(self.trigger_dag_id, run_ids=[run_id]))
        if not runs:
            raise AirflowException(f"Run {run_id} of DAG {self.trigger_dag_id} was deleted.")
        if runs[0].state in self.failed_states:
            raise AirflowException(
                f"Run {run_id} of DAG {self.trigger_dag_id} reached the state {runs[0].state}."
            )
        return runs[0].state in self.allowed_states
