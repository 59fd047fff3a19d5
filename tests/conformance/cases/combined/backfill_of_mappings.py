"""A backfill branches by date, maps in a group with a teardown, retries, and can be reset."""

from datetime import datetime

from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.utils.task_group import TaskGroup
from probe import observe

from airflow import DAG

STEPS = [
    "dags backfill backfill_of_mappings -s 2024-01-01 -e 2024-01-02",
    "wait",
    "dags backfill backfill_of_mappings -s 2024-01-02 -e 2024-01-02 --reset-dagruns -y",
]

with DAG(
    "backfill_of_mappings",
    start_date=datetime(2024, 1, 1),
    schedule="@daily",
    is_paused_upon_creation=True,
):

    @task.branch
    def choose(ds=None):
        return "rest" if ds == "2024-01-01" else "load"

    @task(retries=1, retry_delay=1)
    def part(number, ti=None, ds=None):
        observe(f"{ds} part {number}", ti.try_number)
        if number == 1 and ti.try_number == 1:
            raise RuntimeError("not yet")

    with TaskGroup("load") as load:
        BashOperator(task_id="first", bash_command="true") >> part.expand(number=[0, 1])
    setup, rest, teardown = (
        BashOperator(task_id=name, bash_command="true") for name in ("setup", "rest", "teardown")
    )
    setup >> choose() >> [load, rest] >> teardown.as_teardown(setups=setup)
