"""In a mapped group each index takes its own branch, retries alone, and joins."""

from datetime import datetime

from airflow.decorators import task, task_group
from probe import observe

from airflow import DAG

with DAG("branch_in_mapped_group", start_date=datetime(2024, 1, 1), schedule="@once"):

    @task.branch
    def route(number):
        return "each.even" if number % 2 == 0 else "each.odd"

    @task(retries=1, retry_delay=1)
    def even(number, ti=None):
        if number == 2 and ti.try_number == 1:
            raise RuntimeError("not yet")
        return f"even {number}"

    @task
    def odd(number):
        return f"odd {number}"

    @task(trigger_rule="none_failed_min_one_success")
    def join(number):
        return number * 10

    @task_group
    def each(number):
        joined = join(number)
        route(number) >> [even(number), odd(number)] >> joined
        return joined

    @task
    def total(values):
        observe("total", list(values))

    total(each.expand(number=[1, 2, 4]))
