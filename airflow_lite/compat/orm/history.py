"""The models of DAGs, and of what has happened to them."""

from typing import Any

from sqlalchemy import Table, case, select, type_coerce
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import column_property, relationship, synonym
from sqlalchemy.orm.attributes import set_committed_value

from airflow_lite.compat.orm.base import Model
from airflow_lite.compat.orm.store import own_store
from airflow_lite.compat.sessions import provide_session, release
from airflow_lite.core.clock import utcnow
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, TaskState
from airflow_lite.operations.dags import set_paused
from airflow_lite.sdk import dag_run, task_instance, xcom_codec
from airflow_lite.store import tables
from airflow_lite.store.columns import Moment

_runs = tables.dag_run


def _date_of_run(table: Table) -> Any:
    run = _runs.alias()
    date = select(run.c.execution_date).where(run.c.id == table.c.dag_run_id).correlate(table)
    # Naming a column of the table puts it in the FROM list, even if only the date is selected.
    anchored = case((table.c.dag_run_id.is_not(None), date.scalar_subquery()))
    return column_property(type_coerce(anchored, Moment).label("execution_date"))


class DagRun(
    Model,
    table=_runs,
    logical_date=synonym("execution_date"),
    _state=synonym("state"),
    task_instances=relationship(lambda: TaskInstance, viewonly=True),
):
    def __repr__(self) -> str:
        return repr(self._view())

    def _view(self) -> Any:
        return dag_run.DagRun(self._record(RunRecord))

    def set_state(self, state: str) -> None:
        self.state = RunState(state)
        self.end_date = utcnow() if state in (RunState.SUCCESS, RunState.FAILED) else None


class TaskInstance(
    Model,
    table=tables.task_instance,
    execution_date=_date_of_run(tables.task_instance),
    logical_date=synonym("execution_date"),
    _try_number=synonym("try_number"),
    dag_run=relationship(DagRun, viewonly=True),
):
    task: Any = None

    def __repr__(self) -> str:
        return repr(self._view())

    def _view(self) -> Any:
        return task_instance.TaskInstance.of(self._record(InstanceRecord), self.task)

    def set_state(self, state: str | None, session: Any = None) -> bool:
        release(session)
        changes, view = self.state != state, self._view()
        view.set_state(state)
        set_committed_value(self, "state", state and TaskState(state))
        return bool(changes)


class XCom(
    Model,
    table=tables.xcom,
    _value=tables.xcom.c.value,
    execution_date=_date_of_run(tables.xcom),
    logical_date=synonym("execution_date"),
    dag_run=relationship(DagRun, viewonly=True),
):
    def _read(self) -> Any:
        return xcom_codec.decode(self._value)

    def _write(self, value: Any) -> None:
        self._value = xcom_codec.encode(value)

    _read.__name__ = "value"
    value = hybrid_property(_read, _write, expr=lambda model: model._value)

    def __repr__(self) -> str:
        return f"<XCom {self.key!r} ({self.task_id} @ {self.run_id})>"


class DagTag(Model, table=tables.dag_tag):
    def __repr__(self) -> str:
        return str(self.name)


class DagModel(
    Model,
    table=tables.dag,
    tags=relationship(DagTag, viewonly=True, lazy="selectin"),
    last_scheduler_run=synonym("last_parsed_time"),
    concurrency=synonym("max_active_tasks"),
):
    def __repr__(self) -> str:
        return f"<DAG: {self.dag_id}>"

    @staticmethod
    @provide_session
    def get_dagmodel(dag_id: str, session: Any = None) -> Any:
        return session.get(DagModel, dag_id)

    get_current = get_dagmodel

    @staticmethod
    @provide_session
    def get_paused_dag_ids(dag_ids: list[str], session: Any = None) -> set[str]:
        dag = tables.dag.c
        return set(session.scalars(select(dag.dag_id).where(dag.is_paused))).intersection(dag_ids)

    def get_is_paused(self, session: Any = None) -> bool:
        return bool(self.is_paused)

    def set_is_paused(
        self, is_paused: bool, including_subdags: bool = True, session: Any = None
    ) -> None:
        release(session)
        set_paused(own_store(), [self.dag_id], is_paused, by="task")
        set_committed_value(self, "is_paused", is_paused)

    def get_last_dagrun(
        self, session: Any = None, include_externally_triggered: bool = False
    ) -> Any:
        origin = None if include_externally_triggered else False
        return next(reversed(dag_run.DagRun.find(self.dag_id, external_trigger=origin)), None)


class Log(Model, table=tables.log, logical_date=synonym("execution_date")):
    def __init__(self, event: str, task_instance: Any = None, **values: Any) -> None:
        names = ("dag_id", "task_id", "run_id", "map_index", "execution_date")
        place = {name: getattr(task_instance, name) for name in names if task_instance}
        super().__init__(**{"dttm": utcnow(), "event": event, **place, **values})


class SlaMiss(Model, table=tables.sla_miss):
    pass


class ParseImportError(Model, table=tables.import_error):
    pass


class Job(Model, table=tables.job):
    pass
