"""A cleared task that a branch ruled out is skipped again; a cleared branch may choose anew."""

from datetime import datetime

from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.utils.task_group import TaskGroup
from probe import observe

from airflow import DAG

STEPS = [
    "tasks clear branch_cleared -t ^right.sizes$ --downstream -y",
    "wait",
    "tasks clear branch_cleared -t ^choose$ --downstream -y",
]

with DAG("branch_cleared", start_date=datetime(2024, 1, 1), schedule="@once"):

    @task.branch
    def choose(ti=None):
        return "left" if ti.try_number == 1 else "right"

    @task
    def sizes():
        return [1, 2]

    @task
    def weigh(size, ti=None):
        observe(f"weighed {size}", ti.try_number)

    with TaskGroup("left") as left:
        BashOperator(task_id="a", bash_command="true") >> EmptyOperator(task_id="b")
    with TaskGroup("right") as right:
        weigh.expand(size=sizes())
    join = BashOperator(
        task_id="join", bash_command="true", trigger_rule="none_failed_min_one_success"
    )
    choose() >> [left, right] >> join
