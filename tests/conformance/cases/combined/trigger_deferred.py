"""Mapped triggers wait deferred for their runs; a retry resets the run that failed."""

from datetime import datetime

from airflow.decorators import task
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from probe import observe

from airflow import DAG

TRIGGERER = True

with DAG("trigger_deferred", start_date=datetime(2024, 1, 1), schedule="@once"):
    TriggerDagRunOperator.partial(
        task_id="start",
        trigger_dag_id="trigger_deferred__target",
        wait_for_completion=True,
        deferrable=True,
        poke_interval=1,
        reset_dag_run=True,
        retries=1,
        retry_delay=1,
    ).expand_kwargs(
        [
            {"trigger_run_id": "calm", "logical_date": "2024-02-01", "conf": {"failures": 0}},
            {"trigger_run_id": "flaky", "logical_date": "2024-02-02", "conf": {"failures": 1}},
        ]
    )

with DAG("trigger_deferred__target", start_date=datetime(2024, 1, 1), schedule=None):

    @task
    def work(ti=None, dag_run=None):
        observe(dag_run.run_id, ti.try_number)
        if ti.try_number <= dag_run.conf["failures"]:
            raise RuntimeError("not yet")

    work()
