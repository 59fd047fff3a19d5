"""After a clear a mapping grows, and --only-failed reruns one index."""

from datetime import datetime

from airflow.decorators import task
from probe import observe

from airflow import DAG

STEPS = [
    "tasks clear mapping_cleared --only-failed -y",
    "wait",
    "tasks clear mapping_cleared -t ^names$ --downstream -y",
]

with DAG("mapping_cleared", start_date=datetime(2024, 1, 1), schedule="@once"):

    @task
    def names(ti=None):
        return {1: ["a", "b"], 2: ["a", "b", "c"]}[ti.try_number]

    @task
    def shout(name, ti=None):
        if name == "b" and ti.try_number == 1:
            raise RuntimeError("not yet")
        return name.upper()

    @task
    def gather(values):
        observe("gathered", list(values))

    gather(shout.expand(name=names()))
