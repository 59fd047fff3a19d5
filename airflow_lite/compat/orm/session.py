"""The session that user code gets. It tells the scheduler what was changed through it."""

import os
import threading
from typing import Any

from sqlalchemy import event, literal, select, text
from sqlalchemy.orm import ORMExecuteState, Session, scoped_session

from airflow_lite.compat.orm import history, stand_ins
from airflow_lite.compat.orm.store import own_store
from airflow_lite.store import changes

__all__ = ["UserSession", "own_store", "scoped"]

_RUN_ID_COLUMNS = {history.DagModel: None, history.DagRun: "id", history.TaskInstance: "dag_run_id"}
"""The models that the scheduler keeps in memory, each with the column that names its run."""


class UserSession(Session):
    """It takes the light classes for their models, and SQL as a string, as Airflow 2's does."""

    def __init__(self, **options: Any) -> None:
        defaults = {"bind": own_store().engine, "autoflush": False, "expire_on_commit": False}
        super().__init__(**defaults | options)  # type: ignore[arg-type]

    def execute(self, statement: Any, *args: Any, **kwargs: Any) -> Any:
        statement = text(statement) if isinstance(statement, str) else statement
        return super().execute(statement, *args, **kwargs)

    def add(self, instance: Any, _warn: bool = True) -> None:
        if not stand_ins.is_light(instance):
            super().add(instance)
        elif hasattr(instance, "record"):
            self.merge(instance)
        else:
            super().add(stand_ins.new_row(instance))

    def merge(self, instance: Any, **options: Any) -> Any:
        if not stand_ins.is_light(instance):
            return super().merge(instance, **options)
        if row := stand_ins.stored_row(self, instance):
            return stand_ins.copy_into(row, instance)
        super().add(row := stand_ins.new_row(instance))
        return row

    def delete(self, instance: Any) -> None:
        if (
            row := stand_ins.stored_row(self, instance)
            if stand_ins.is_light(instance)
            else instance
        ):
            super().delete(row)


scoped: Any = scoped_session(UserSession, scopefunc=lambda: (os.getpid(), threading.get_ident()))  # type: ignore[arg-type]


@event.listens_for(UserSession, "before_flush")
def _note_changed_rows(session: Session, *_: Any) -> None:
    rows = [row for row in (*session.dirty, *session.deleted) if type(row) in _RUN_ID_COLUMNS]
    places = {(row.dag_id, getattr(row, _RUN_ID_COLUMNS[type(row)] or "_", None)) for row in rows}
    changes.note_all(session.connection(), [(*place, None) for place in places])


@event.listens_for(UserSession, "do_orm_execute")
def _note_bulk_change(state: ORMExecuteState) -> None:
    model: Any = state.bind_mapper.class_ if state.bind_mapper else None
    if (state.is_update or state.is_delete) and model in _RUN_ID_COLUMNS:
        column = _RUN_ID_COLUMNS[model]
        places = select(model.dag_id, getattr(model, column) if column else literal(None))
        if (condition := state.statement.whereclause) is not None:  # type: ignore[attr-defined]
            places = places.where(condition)
        found = state.session.execute(places.distinct()).all()
        changes.note_all(state.session.connection(), [(dag, run, None) for dag, run in found])


@event.listens_for(UserSession, "after_commit")
def _wake_scheduler(session: Session) -> None:
    own_store().ring()
