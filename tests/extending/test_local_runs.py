import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from airflow.decorators import task
from airflow.models import DagBag, TaskInstance, Variable
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.subdag import SkippedStatePropagationOptions, SubDagOperator
from airflow.providers.standard.sensors.time_delta import WaitSensor
from airflow.sensors.filesystem import FileSensor

from airflow import DAG

pytestmark = pytest.mark.usefixtures("home")
DAY = datetime(2024, 1, 1, tzinfo=UTC)


def daily(dag_id="example", **options):
    return DAG(dag_id, start_date=DAY, schedule="@daily", **options)


def states(run):
    return {instance.task_id: instance.state for instance in run.get_task_instances()}


def test_a_dag_is_run_in_this_process_with_mapping_retries_and_callbacks():
    seen = []
    with daily(on_success_callback=lambda context: seen.append("called back")) as dag:

        @task(retries=1, retry_delay=0)
        def double(number, ti):
            assert ti.try_number == 2
            return number * 2

        @task
        def total(numbers, params):
            seen.append((sum(numbers), params["unit"], os.getpid()))

        total(double.expand(number=[1, 2]))

    assert dag.test(run_conf={"unit": "kg"}).state == "success"
    assert seen == [(6, "kg", os.getpid()), "called back"]
    assert "AIRFLOW_CTX_DAG_ID" not in os.environ


def test_a_failure_is_in_the_run_and_a_second_test_replaces_it():
    with daily() as dag:
        BashOperator(task_id="load", bash_command="false") >> EmptyOperator(task_id="after")
    assert states(dag.test(DAY)) == {"load": "failed", "after": "upstream_failed"}
    assert dag.test(DAY, mark_success_pattern="lo.*").state == "success"
    assert dag.clear(task_ids=["load"]) == 1


def test_variables_and_connections_can_come_from_files(tmp_path):
    (tmp_path / "variables.yaml").write_text("colour: red")
    (tmp_path / "connections.yaml").write_text("db: {conn_type: postgres, host: h}")
    with daily() as dag:
        BashOperator(task_id="t", bash_command="echo {{ var.value.colour }} {{ conn.db.host }}")
    run = dag.test(
        conn_file_path=tmp_path / "connections.yaml", variable_file_path=tmp_path / "variables.yaml"
    )
    assert run.get_task_instance("t").xcom_pull("t") == "red h"
    assert Variable.get("colour", None) is None


def test_deferred_tasks_wait_for_their_triggers_in_this_process():
    with daily(default_args={"deferrable": True}) as dag:
        WaitSensor(task_id="fires", time_to_wait=timedelta(seconds=0.2))
        FileSensor(task_id="times_out", filepath="/absent", timeout=0.1, soft_fail=True)
    assert states(dag.test()) == {"fires": "success", "times_out": "skipped"}


def test_a_sub_dag_runs_too_and_can_pass_its_skips_on():
    child = daily("example.section")
    BashOperator(task_id="leaf", bash_command="exit 99", dag=child)
    with daily() as dag:
        SubDagOperator(
            task_id="section",
            subdag=child,
            propagate_skipped_state=SkippedStatePropagationOptions.ALL_LEAVES,
        ) >> EmptyOperator(task_id="after")
    assert states(dag.test()) == {"section": "success", "after": "skipped"}


def test_a_task_instance_of_a_created_run_can_be_run():
    with daily() as dag:
        BashOperator(task_id="day", bash_command="echo {{ ds }}") >> EmptyOperator(task_id="after")
    run = dag.create_dagrun(state="running", execution_date=DAY, run_type="manual")
    ti = run.get_task_instance("day")
    ti.run(ignore_ti_state=True)
    assert (ti.state, ti.xcom_pull("day")) == ("success", "2024-01-01")
    assert ti.task.bash_command == "echo 2024-01-01"


@pytest.mark.parametrize("test_mode", [False, True])
def test_running_a_task_instance_raises_what_the_task_raised(test_mode):
    with daily():
        operator = task(lambda: 1 / 0, task_id="divide")().operator
    ti = TaskInstance(operator, DAY)
    with pytest.raises(ZeroDivisionError):
        ti.run(test_mode=test_mode)
    assert ti.state == "failed"


def test_an_operator_can_be_run_for_some_dates():
    days = []
    with daily():
        operator = task(lambda ds: days.append(ds), task_id="note")().operator
    operator.run(start_date=DAY, end_date=DAY + timedelta(days=1), ignore_ti_state=True)
    assert days == ["2024-01-01", "2024-01-02"]


def test_a_dag_bag_has_the_dags_and_the_errors_of_a_folder(tmp_path):
    source = "from airflow import DAG\ndag = DAG('one', schedule=None)\n"
    (folder := tmp_path / "project").mkdir()
    for name, text in {"a": source, "b": source, "c": source + "1 / 0"}.items():
        (folder / f"{name}.py").write_text(text)
    bag = DagBag(folder, include_examples=False)
    assert bag.get_dag("one").fileloc == f"{folder}/a.py"
    assert "already used" in bag.import_errors[f"{folder}/b.py"]
    assert "ZeroDivisionError" in bag.import_errors[f"{folder}/c.py"]


SCRIPT = """
import sys
from airflow import DAG
from airflow.operators.bash import BashOperator

with DAG("script", schedule=None) as dag:
    BashOperator(task_id="greet", bash_command="greet.sh")

if __name__ == "__main__":
    dag.cli() if sys.argv[1:] else dag.test()
"""


@pytest.mark.parametrize(
    ("arguments", "shown"), [([], "INFO - hello script"), (["list_tasks"], "greet")]
)
def test_a_dag_file_can_be_run_with_python(tmp_path, arguments, shown):
    (tmp_path / "my_dag.py").write_text(SCRIPT)
    (tmp_path / "greet.sh").write_text("echo hello {{ dag.dag_id }}")
    command = [sys.executable, "my_dag.py", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert shown in done.stdout
