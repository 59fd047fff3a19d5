"""Mapped sensors that reschedule retry, time out and skip by index, and start anew when cleared."""

from datetime import datetime

from airflow.decorators import task
from airflow.exceptions import AirflowSkipException
from airflow.operators.python import get_current_context
from airflow.sensors.base import PokeReturnValue
from probe import count, observe

from airflow import DAG

STEPS = ["tasks clear mapped_sensors --only-failed -y"]

with DAG("mapped_sensors", start_date=datetime(2024, 1, 1), schedule="@once"):

    @task.sensor(mode="reschedule", poke_interval=1, retries=1, retry_delay=1)
    def arrives(kind):
        try_number = get_current_context()["ti"].try_number
        pokes = count(f"{kind}-{try_number}")
        observe(kind, f"try {try_number}, poke {pokes}")
        if kind == "skips":
            raise AirflowSkipException
        if pokes == 2 and try_number < {"calm": 0, "flaky": 2, "broken": 3}[kind]:
            raise RuntimeError("not yet")
        return PokeReturnValue(pokes == 2, xcom_value=kind)

    @task.sensor(mode="reschedule", poke_interval=1, timeout=1, retries=3, retry_delay=1)
    def times_out():
        return get_current_context()["ti"].try_number > 1

    @task(trigger_rule="none_failed")
    def gather(values):
        observe("gathered", list(values))

    times_out() >> gather(arrives.expand(kind=["calm", "flaky", "broken", "skips"]))
