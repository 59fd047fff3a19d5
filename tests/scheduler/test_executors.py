import pytest

THREE_TASKS = """
def work():
    note("busy", 1)
    time.sleep(0.05)
    note("busy", -1)

with DAG("d", **ONCE):
    for name in "abc":
        PythonOperator(task_id=name, python_callable=work)
"""
OWN_EXECUTOR = """
import subprocess

from airflow.executors.base_executor import BaseExecutor


class OwnExecutor(BaseExecutor):
    def execute_async(self, key, command, queue=None, executor_config=None):
        code = subprocess.call({})
        self.fail(key, f"exit code {{code}}") if code else self.success(key)
"""


def test_the_default_executor_runs_tasks_side_by_side(deployment):
    deployment.add_dag(
        "d",
        """
        with DAG("d", **ONCE):
            for name in "abc":
                PythonOperator(task_id=name, python_callable=hold, op_args=["together"])
    """,
    )
    deployment.start()
    assert len(set(deployment.wait_for_notes("together", 3))) == 3


@pytest.mark.parametrize("executor", ["SequentialExecutor", "own.OwnExecutor"])
def test_another_executor_is_one_setting_away(deployment, executor):
    deployment.env["AIRFLOW__CORE__EXECUTOR"] = executor
    deployment.write("plugins/own.py", OWN_EXECUTOR.format("command"))
    deployment.add_dag("d", THREE_TASKS)
    deployment.start()
    assert deployment.wait_for_runs("d") == ["success"]
    assert deployment.notes("busy") == ["1", "-1"] * 3


def test_a_command_that_an_executor_cannot_run_is_a_failed_try(deployment):
    deployment.env["AIRFLOW__CORE__EXECUTOR"] = "own.OwnExecutor"
    deployment.write("plugins/own.py", OWN_EXECUTOR.format("'false'"))
    deployment.add_dag("d", THREE_TASKS)
    deployment.start()
    assert deployment.wait_for_runs("d") == ["failed"]
    assert "exit code 1" in deployment.log_of("d", "a")
