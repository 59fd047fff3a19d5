"""A retry of a SubDagOperator reruns what failed inside, and a clear reaches into it."""

from datetime import datetime

from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.operators.subdag import SubDagOperator

from airflow import DAG

STEPS = [
    "tasks clear subdag_cleared -t ^section$ --downstream -y",
    "wait",
    "tasks clear subdag_cleared -t ^section$ --exclude-subdags -y",
]
DAY = {"start_date": datetime(2024, 1, 1), "end_date": datetime(2024, 1, 1), "schedule": "@daily"}

with DAG("subdag_cleared.section", auto_register=False, **DAY) as section:

    @task.branch
    def choose():
        return "work"

    @task
    def work(part, ti=None):
        if part == 1 and ti.try_number == 1:
            raise RuntimeError("not yet")

    choose() >> [work.expand(part=[0, 1]), BashOperator(task_id="other", bash_command="true")]

with DAG("subdag_cleared", **DAY):
    (
        BashOperator(task_id="before", bash_command="true")
        >> SubDagOperator(
            task_id="section", subdag=section, poke_interval=1, retries=1, retry_delay=1
        )
        >> BashOperator(task_id="after", bash_command="true")
    )
del section
