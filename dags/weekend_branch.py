"""
### Choosing a branch

A weekday gets a quick load, and a weekend day a full rebuild. The other branch is skipped, so
`publish` needs a trigger rule that accepts a skipped parent.
"""

from datetime import datetime

from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.utils.task_group import TaskGroup

from airflow import DAG

with DAG(
    "weekend_branch",
    description="Branching, a task group and a trigger rule, in Airflow 2's style",
    schedule="0 6 * * *",
    start_date=datetime(2024, 1, 1),
    catchup=False,
    doc_md=__doc__,
    tags=["example"],
):

    @task.branch
    def choose(logical_date=None):
        return "rebuild.empty_tables" if logical_date.isoweekday() > 5 else "load_changes"

    load_changes = BashOperator(task_id="load_changes", bash_command="echo Loading {{ ds }}")

    with TaskGroup("rebuild") as rebuild:
        empty_tables = BashOperator(task_id="empty_tables", bash_command="echo Emptying")
        load_all = BashOperator(task_id="load_all", bash_command="echo Loading up to {{ ds }}")
        empty_tables >> load_all

    publish = BashOperator(
        task_id="publish",
        bash_command="echo Published",
        trigger_rule="none_failed_min_one_success",
    )

    choose() >> [load_changes, rebuild] >> publish
