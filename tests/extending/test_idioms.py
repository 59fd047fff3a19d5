"""Things that public DAG repositories do with Airflow's objects, each against a real database."""

import asyncio
import gzip
import logging
from datetime import UTC, datetime
from pathlib import Path

import pytest
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator
from airflow.utils.state import State

from airflow import DAG

DAY = datetime(2024, 1, 2, tzinfo=UTC)


@pytest.fixture
def dag(home):
    with DAG("idioms", start_date=datetime(2024, 1, 1), schedule="@daily") as made:
        a, b, c = (PythonOperator(task_id=name, python_callable=int) for name in "abc")
        a >> b >> c
    return made


def states(run):
    return [instance.state for instance in run.get_task_instances()]


def test_clearing_a_subset_leaves_the_other_tasks_and_the_whole_dag_alone(dag):
    run = dag.test(DAY)
    part = dag.sub_dag(task_regex="^b$", include_downstream=True, include_upstream=False)
    assert part.get_tree_view() == "<Task(PythonOperator): b>\n    <Task(PythonOperator): c>\n"
    assert part.clear(start_date=DAY, end_date=DAY, include_parentdag=False) == 2
    assert states(run) == ["success", None, None]
    assert dag.get_task("b").upstream_task_ids == {"a"}


def test_tasks_and_runs_are_marked_only_with_commit(dag):
    from airflow.api.common.experimental.get_dag_run_state import get_dag_run_state
    from airflow.api.common.experimental.get_task_instance import get_task_instance
    from airflow.api.common.mark_tasks import set_dag_run_state_to_failed, set_state

    run = dag.test(DAY)
    marks = {"run_id": run.run_id, "downstream": True, "state": State.SKIPPED}
    assert len(set_state(tasks=[dag.get_task("b")], **marks)) == 2
    assert states(run) == ["success"] * 3
    dag.set_task_instance_state(task_id="b", **marks)
    get_task_instance("idioms", "a", DAY).set_state(State.NONE)
    assert states(run) == [None, "skipped", "skipped"]
    set_dag_run_state_to_failed(dag, DAY, commit=True)
    assert get_dag_run_state("idioms", DAY) == {"state": "failed"}


def test_the_local_client_manages_pools_and_deletes_a_dag(dag):
    from airflow.api.client import get_current_api_client

    dag.test(DAY)
    client = get_current_api_client()
    assert client.create_pool(name="narrow", slots="2", description="Two") == ("narrow", 2, "Two")
    client.delete_pool("narrow")
    assert [name for name, *_ in client.get_pools()] == ["default_pool"]
    assert dag.has_dag_runs()
    client.delete_dag("idioms")
    assert not dag.has_dag_runs()


def test_a_test_runs_one_instance_whatever_its_upstream(dag):
    from airflow.models import TaskInstance

    dag.sync_to_db()
    TaskInstance(dag.get_task("c"), DAY)._run_raw_task()
    assert [each.state for each in dag.get_task("c").get_task_instances()] == ["success"]


def test_a_factory_finds_the_open_blocks_and_opens_its_own(home):
    from airflow.models.dag import DagContext
    from airflow.utils.task_group import TaskGroup, TaskGroupContext

    DagContext.push_context_managed_dag(made := DAG("factory"))
    with TaskGroup("group") as group:
        assert TaskGroupContext.get_current_task_group(DagContext.get_current_dag()) is group
        EmptyOperator(task_id="inner")
    assert DagContext.pop_context_managed_dag() is made
    assert (made.task_ids, DagContext.get_current_dag()) == (["group.inner"], None)


def test_names_are_found_in_the_modules_that_only_import_them():
    from airflow.models import DagRun as at_home
    from airflow.models.dag import DagRun
    from airflow.operators.bash_operator import BaseOperator

    assert DagRun is at_home and issubclass(EmptyOperator, BaseOperator)


def test_airflow_1_10s_dates_states_and_files(dag, tmp_path):
    from airflow.utils.compression import uncompress_file

    assert [date.day for date in dag.date_range(DAY, num=2)] == [2, 3]
    assert dag.normalize_schedule(DAY.replace(hour=5)).day == 3
    assert State.SUCCESS in State.finished() and None in State.unfinished
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"rows"))
    assert Path(uncompress_file(tmp_path / "a.gz", ".GZ", tmp_path)).read_text() == "rows"


def test_a_note_and_xcom_rows_are_read_and_changed(dag):
    from airflow.models import XCom
    from airflow.utils.session import create_session

    run = dag.test(DAY)
    assert run.note is None
    run.note = "checked"
    with create_session() as session:
        session.merge(run)
    assert dag.get_dagrun(DAY).note == "checked"

    rows = XCom.get_many(execution_date=DAY, dag_ids="idioms")
    assert (rows.count(), rows.first().task_id) == (3, "a")
    XCom.delete(rows[:2])
    assert [row.task_id for row in XCom.get_many(DAY, dag_ids="idioms").all()] == ["c"]


def test_old_operators_render_and_log_in_their_own_ways(home, caplog):
    from airflow.utils.log.logging_mixin import StreamLogWriter

    task = EmptyOperator(task_id="old")
    assert task.render_template("sql", "{{ n }}", {"n": 1}) == "1"
    task.logger.warning("first")
    task.logger = logging.getLogger("its own")
    print("second", end="", file=StreamLogWriter(task.log, logging.WARNING), flush=True)
    assert caplog.messages == ["first", "second"]


def test_a_tested_date_counts_as_scheduled_so_latest_only_skips(dag):
    from airflow.operators.latest_only import LatestOnlyOperator

    LatestOnlyOperator(task_id="latest", dag=dag) >> dag.get_task("a")
    assert dag.test(DAY).get_task_instance("a").state == "skipped"


def test_a_retry_callback_can_tell_when_the_next_try_is_due(home):
    waits = []

    def on_retry(context):
        waits.append(context["ti"].next_retry_datetime() - context["ti"].end_date)

    with DAG("retried", schedule=None) as dag:
        retrying = {"retries": 1, "retry_delay": 0.01, "on_retry_callback": on_retry}
        PythonOperator(task_id="a", python_callable=lambda: 1 / 0, **retrying)
    dag.test(DAY)
    assert [wait.total_seconds() for wait in waits] == [0.01]


def test_variables_are_listed_and_awaited(home):
    from airflow.sdk import Variable

    for key in ("shop_b", "other", "shop_a"):
        asyncio.run(Variable.aset(key, "1"))
    assert Variable.keys(prefix="shop_") == ["shop_a", "shop_b"]
    assert asyncio.run(Variable.aget("other")) == "1"


def test_a_run_knows_who_triggered_it(dag):
    from airflow.models import DagRun

    from airflow_lite.compat.local_dags import stored
    from airflow_lite.core.requests import TriggerRun
    from airflow_lite.operations.trigger import trigger

    with stored(dag) as store:
        assert DagRun(trigger(store, TriggerRun("idioms"), by="ann")).triggering_user_name == "ann"
    assert dag.test(DAY).triggering_user_name is None
