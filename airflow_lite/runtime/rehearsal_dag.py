"""The DAG file that a template rehearses with. It uses what most real files use."""

from datetime import datetime
from typing import Any

from airflow.decorators import task
from airflow.operators.bash import BashOperator
from airflow.operators.empty import EmptyOperator
from airflow.operators.python import PythonOperator

from airflow import DAG
from airflow_lite.config.settings import current_settings

SCRIPT = "{% for n in [1] if n %}echo {{ params.get('name', ds) | upper }}{% endfor %}"


def plain(value: Any) -> None:
    print(value)


def with_context(value: Any, earlier: Any, **context: Any) -> Any:
    return {"value": [value]}


with DAG(
    "rehearsal",
    schedule="@daily",
    start_date=datetime(2024, 1, 1),
    # A custom backend would store the results.
    default_args={"do_xcom_push": not current_settings().xcom_backend},
):
    python = PythonOperator(task_id="python", python_callable=plain, op_args=["text"], retries=1)
    bash = BashOperator(task_id="bash", bash_command=SCRIPT, env={})
    decorated = task(with_context)("{{ ds }} {{ macros.ds_add(ds, 1) }}", python.output)
    python >> [bash, decorated] >> EmptyOperator(task_id="empty")
