"""Teardowns run after a short circuit and a soft failure, but not after a failed setup."""

from datetime import datetime

from airflow.operators.bash import BashOperator
from airflow.operators.python import BranchPythonOperator, ShortCircuitOperator
from airflow.sensors.python import PythonSensor
from airflow.utils.task_group import TaskGroup

from airflow import DAG

STEPS = ["tasks clear teardown_after_skips --only-failed -y"]


def bash(name, command="true"):
    return BashOperator(task_id=name, bash_command=command)


def guarded(middle, setup_command="true"):
    setup = bash("setup", setup_command)
    setup >> middle >> bash("work") >> bash("teardown").as_teardown(setups=setup)


with DAG("teardown_after_skips", start_date=datetime(2024, 1, 1), schedule="@once"):
    with TaskGroup("short"):
        guarded(ShortCircuitOperator(task_id="gate", python_callable=lambda: False))
    with TaskGroup("branch"):
        guarded(BranchPythonOperator(task_id="gate", python_callable=lambda: None))
    with TaskGroup("soft"):
        guarded(
            PythonSensor(
                task_id="gate",
                python_callable=lambda: False,
                mode="reschedule",
                poke_interval=1,
                timeout=1,
                soft_fail=True,
            )
        )
    with TaskGroup("broken"):
        guarded(bash("gate"), "test {{ ti.try_number }} -gt 1")
