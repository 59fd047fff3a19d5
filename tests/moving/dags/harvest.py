"""Mapped tasks and datasets, which Airflow 1.10 does not have."""

from datetime import datetime

from airflow.decorators import task

import airflow
from airflow import DAG

if airflow.__version__.startswith("2."):
    from airflow.datasets import Dataset
else:
    from airflow.sdk import Asset as Dataset

APPLES, PEARS = Dataset("file:///apples"), Dataset("file:///pears")
START = datetime(2024, 1, 1)

with DAG("harvest", start_date=START, schedule="@once"):

    @task
    def trees():
        return [1, 2]

    @task
    def pick(tree):
        return tree * 10

    @task(outlets=[APPLES])
    def weigh(baskets):
        return sum(baskets)

    weigh(pick.expand(tree=trees()))

with DAG("juice", start_date=START, schedule=[APPLES]):
    task(task_id="press")(lambda: None)()

with DAG("salad", start_date=START, schedule=[APPLES, PEARS]):
    task(task_id="mix")(lambda: None)()
