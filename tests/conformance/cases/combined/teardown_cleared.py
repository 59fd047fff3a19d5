"""Clearing a task with its downstream also clears its setup and teardown, around a mapping."""

from datetime import datetime

from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.utils.task_group import TaskGroup
from probe import observe

from airflow import DAG

STEPS = [
    "tasks clear teardown_cleared -t ^cluster.work$ --downstream -y",
    "wait",
    "tasks clear teardown_cleared -t work$ -y",
]

with DAG("teardown_cleared", start_date=datetime(2024, 1, 1), schedule="@once"):

    @task(retries=1, retry_delay=1)
    def create(ti=None):
        if ti.try_number == 1:
            raise RuntimeError("not yet")
        return f"cluster {ti.try_number}"

    @task
    def work(part, on, ti=None):
        observe(f"part {part}", on)
        if part == 1 and ti.try_number == 1:
            raise RuntimeError("not yet")

    @task
    def delete(cluster):
        observe("deleted", cluster)

    with TaskGroup("cluster") as group:
        cluster = create()
        work.partial(on=cluster).expand(part=[0, 1]) >> delete(cluster).as_teardown(setups=cluster)
    group >> BashOperator(task_id="report", bash_command="true")
