"""Only tasks that succeed update a dataset, once despite retries, and again after a clear."""

from datetime import datetime

from airflow.datasets import Dataset
from airflow.decorators import task
from airflow.exceptions import AirflowSkipException
from probe import observe

from airflow import DAG

STEPS = ["tasks clear dataset_from_mapping -t ^(load|seal)$ -y"]

PARTS, SEAL, UNUSED = (Dataset(f"dataset_from_mapping/{n}") for n in ("parts", "seal", "unused"))

with DAG("dataset_from_mapping", start_date=datetime(2024, 1, 1), schedule="@once"):

    @task.branch
    def choose():
        return "load"

    @task(outlets=[PARTS], retries=1, retry_delay=1)
    def load(part, ti=None, outlet_events=None):
        outlet_events[PARTS].extra = {"part": part, "try": ti.try_number}
        if part == "skipped":
            raise AirflowSkipException
        if part == "flaky" and ti.try_number == 1:
            raise RuntimeError("not yet")

    @task(outlets=[UNUSED])
    def unused():
        pass

    @task(outlets=[SEAL], trigger_rule="none_failed")
    def seal():
        pass

    loaded = load.expand(part=["calm", "flaky", "skipped"])
    choose() >> [loaded, unused()]
    loaded >> seal()

with DAG(
    "dataset_from_mapping__reader", start_date=datetime(2024, 1, 1), schedule=PARTS & SEAL | UNUSED
):

    @task
    def updates(triggering_dataset_events=None):
        events = triggering_dataset_events[PARTS.uri]
        found = sorted([e.source_map_index, e.extra["part"], e.extra["try"]] for e in events)
        observe("updates", found)
        return found

    @task
    def read(update):
        observe(f"read {update[1]}", update[2])

    read.expand(update=updates())
