import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from airflow.decorators import task
from airflow.hooks.base import BaseHook
from airflow.jobs.job import Job
from airflow.models import (
    Connection,
    DagModel,
    DagRun,
    Log,
    Pool,
    TaskInstance,
    Variable,
    XCom,
    clear_task_instances,
)
from airflow.utils.session import create_session, provide_session
from sqlalchemy import delete, func, select
from sqlalchemy.orm import aliased

from airflow import DAG, settings
from airflow_lite.compat.orm.store import own_store
from airflow_lite.config.settings import current_settings
from airflow_lite.store.database import Store

DAYS = [datetime(2024, 1, day, tzinfo=UTC) for day in (1, 2)]


@pytest.fixture
def session(home, database_url, monkeypatch):
    monkeypatch.setenv("AIRFLOW__DATABASE__SQL_ALCHEMY_CONN", database_url)
    current_settings.cache_clear()
    (store := Store(current_settings())).migrate()
    store.close()
    with create_session() as session:
        yield session
    settings.Session.remove()
    own_store().close()


@pytest.fixture
def history(session):
    with DAG("example", start_date=DAYS[0], schedule="@daily", tags=["t"]) as dag:
        task(lambda ds: {"day": ds}, task_id="work")()
    for day in DAYS:
        dag.test(day)


def test_connections_and_variables_are_stored_encrypted(session):
    session.add(Connection(conn_id="db", uri="postgres://me:hunter2@host/name?a=b"))
    session.add(Variable(key="colour", val="crimson"))
    session.commit()
    stored = session.execute("SELECT password, extra, val FROM connection, variable").one()
    assert all(text.startswith("gAAAA") for text in stored)
    assert Variable.get("colour") == session.query(Variable).one().val == "crimson"

    row = session.query(Connection).filter(Connection.conn_id == "db").one()
    assert (row.password, row.extra_dejson) == ("hunter2", {"a": "b"})
    row.set_password("changed")
    session.commit()
    assert BaseHook.get_connection("db").get_uri() == row.get_uri()
    assert row.get_uri() == "postgres://me:changed@host/name?a=b"

    session.merge(Connection(conn_id="db", conn_type="http", host="other"))
    session.commit()
    assert BaseHook.get_connection("db").host == "other"
    session.delete(BaseHook.get_connection("db"))
    session.commit()
    assert session.query(Connection).count() == 0


@pytest.mark.usefixtures("history")
def test_history_can_be_queried(session):
    latest = session.query(DagRun).order_by(DagRun.execution_date.desc()).first()
    assert (latest.logical_date, latest.get_task_instance("work").state) == (DAYS[1], "success")
    assert session.scalar(select(func.max(TaskInstance.execution_date))) == DAYS[1]
    assert sorted(session.scalars(select(XCom.execution_date))) == DAYS
    first = session.query(TaskInstance).join(TaskInstance.dag_run).order_by(DagRun.id).first()
    assert first.xcom_pull("work") == {"day": "2024-01-01"}
    assert session.query(XCom).filter(XCom.execution_date == DAYS[1]).one().value["day"][-1] == "2"
    assert session.query(aliased(DagRun)).count() == len(DagRun.find()) == 2
    assert session.get(DagRun, latest.id) is latest
    assert [tag.name for tag in DagModel.get_dagmodel("example", session=session).tags] == ["t"]
    assert session.query(Job).filter(Job.latest_heartbeat > DAYS[0]).count()


@pytest.mark.usefixtures("history")
def test_a_maintenance_dag_can_delete_old_rows(session):
    cutoff = DAYS[0] + timedelta(hours=1)
    assert session.query(XCom).filter(XCom.execution_date < cutoff).delete() == 1
    old = session.query(TaskInstance).filter(TaskInstance.execution_date < cutoff)
    assert old.delete(synchronize_session=False) == 1
    session.execute(delete(DagRun).where(DagRun.execution_date > cutoff))
    session.commit()
    assert [session.query(model).count() for model in (DagRun, TaskInstance, XCom)] == [1, 0, 0]


@pytest.mark.usefixtures("history")
def test_instances_can_be_cleared(session):
    found = session.query(TaskInstance).filter(TaskInstance.execution_date == DAYS[0]).all()
    clear_task_instances(found, session)
    assert found[0].state is None
    assert [run.state for run in DagRun.find("example")] == ["queued", "success"]


def test_pools_and_the_audit_log_can_be_written(session):
    @provide_session
    def note(text, session=None):
        session.add(Log(event="custom", extra=text))

    note("hello")
    Pool.create_or_update_pool("narrow", 2, "", False)
    assert Pool.get_pool("narrow").open_slots() == 2
    assert session.query(Log.extra).filter_by(event="custom").scalar() == "hello"


def test_importing_the_models_and_sessions_loads_no_sqlalchemy(home):
    script = """
import sys
from airflow.models import Connection, DagRun, TaskInstance, Variable, XCom
from airflow.settings import Session
from airflow.utils.session import provide_session
assert "sqlalchemy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_scheduler_follows_what_a_task_changes_through_a_session(deployment):
    deployment.add_dag(
        "maintenance",
        """
        with DAG("sleeper", is_paused_upon_creation=True, **ONCE):
            BashOperator(task_id="work", bash_command="true")

        with DAG("maintenance", **ONCE):
            @task
            def look():
                note("loaded", "sqlalchemy" in sys.modules)

            @task
            def unpause():
                from airflow.models import DagModel
                from airflow.utils.session import create_session

                with create_session() as session:
                    session.query(DagModel).update({DagModel.is_paused: False})

            BashOperator(task_id="bash", bash_command="true") >> look() >> unpause()
        """,
    )
    deployment.start()
    assert deployment.wait_for_runs("sleeper") == ["success"]
    assert deployment.notes("loaded") == ["False"]
