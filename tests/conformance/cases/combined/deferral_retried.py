"""Mapped tasks defer twice within a try; a failure after resuming retries from the start."""

from datetime import datetime, timedelta

from airflow.models import BaseOperator
from airflow.operators.bash import BashOperator
from airflow.triggers.temporal import TimeDeltaTrigger
from probe import observe

from airflow import DAG

TRIGGERER = True
STEPS = ["tasks clear deferral_retried --only-failed -y"]


class Waits(BaseOperator):
    def __init__(self, failures, **kwargs):
        super().__init__(**kwargs)
        self.failures = failures

    def execute(self, context):
        self.go_on(context, None, 0)

    def go_on(self, context, event, step):
        try_number = context["ti"].try_number
        observe(f"{self.failures} failures", f"try {try_number}, step {step}")
        if step < 2:
            trigger = TimeDeltaTrigger(timedelta(seconds=0))
            self.defer(trigger=trigger, method_name="go_on", kwargs={"step": step + 1})
        if try_number <= self.failures:
            raise RuntimeError("not yet")
        return step


class TimesOut(BaseOperator):
    def execute(self, context):
        if context["ti"].try_number < 3:
            trigger = TimeDeltaTrigger(timedelta(hours=1))
            self.defer(trigger=trigger, method_name="execute", timeout=timedelta(seconds=1))


with DAG(
    "deferral_retried",
    start_date=datetime(2024, 1, 1),
    schedule="@once",
    default_args={"retries": 1, "retry_delay": timedelta(seconds=1)},
):
    setup = BashOperator(task_id="setup", bash_command="true")
    (
        setup
        >> [Waits.partial(task_id="waits").expand(failures=[0, 1, 2]), TimesOut(task_id="late")]
        >> BashOperator(task_id="after", bash_command="true")
        >> BashOperator(task_id="teardown", bash_command="true").as_teardown(setups=setup)
    )
