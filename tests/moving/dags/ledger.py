"""Loads in Airflow 1.10, 2 and 3. LAST_DAY says how far in January 2024 the schedules go."""

import os
from datetime import datetime, timedelta

import airflow
from airflow import DAG

if airflow.__version__.startswith("1."):
    from airflow.operators.python_operator import PythonOperator

    SCHEDULE, CONTEXT = "schedule_interval", {"provide_context": True}
else:
    from airflow.operators.python import PythonOperator

    SCHEDULE, CONTEXT = "schedule", {}

DAYS = {
    "start_date": datetime(2024, 1, 1),
    "end_date": datetime(2024, 1, int(os.environ["LAST_DAY"])),
    "catchup": True,
}


def count(ti, ds, **_):
    print("counting " + ds)
    ti.xcom_push(key="shape", value=(2, 3) if airflow.__version__[0] != "1" else [2, 3])
    return {"day": ds, "rows": 7}


def fail_once(ti, **_):
    if ti.try_number == 1:
        raise ValueError("the first try fails")
    print("the second try works")


def fail_on_the_third(ds, **_):
    if ds == "2024-01-03":
        raise ValueError("the third day fails")


def step(task_id, function, **options):
    return PythonOperator(task_id=task_id, python_callable=function, **CONTEXT, **options)


with DAG("ledger", **DAYS, **{SCHEDULE: "@daily"}) as ledger:
    step("count", count, depends_on_past=True) >> step(
        "flaky", fail_once, retries=1, retry_delay=timedelta(seconds=1)
    )

with DAG("stuck", **DAYS, **{SCHEDULE: timedelta(days=1)}) as stuck:
    step("check", fail_on_the_third, depends_on_past=True)

with DAG("resting", **DAYS, **{SCHEDULE: "@daily"}) as resting:
    step("count", count)

with DAG("by_hand", start_date=datetime(2024, 1, 1), **{SCHEDULE: None}) as by_hand:
    step("greet", lambda **_: "hello")
