"""Does once, before the fork, the work that every try would otherwise repeat."""

import io
import logging
import os
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow_lite.core.launch import Launch
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, RunType
from airflow_lite.sdk import policies
from airflow_lite.sdk.backend import use_backend
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.decorators import task
from airflow_lite.sdk.execution.lifecycle import Try
from airflow_lite.sdk.plugins import plugins
from airflow_lite.sdk.templating import precompile_fields

_DAY = datetime(2024, 1, 1, tzinfo=UTC)
_REHEARSALS = 10
"""Python specialises a function's bytecode in its first calls, which writes to its pages."""


def warm_up() -> None:
    policies.sources()
    # The rehearsals must not load plugins, nor be heard by their listeners.
    concerned, plugins().concern_every_try = plugins().concern_every_try, False
    backend, environment = use_backend(lambda request: []), dict(os.environ)
    handlers, sink = logging.root.handlers, logging.StreamHandler(io.StringIO())
    sink.setFormatter(handlers[0].formatter if handlers else None)
    logging.root.handlers = [sink]
    try:
        for _ in range(_REHEARSALS):
            _rehearse()
    finally:
        plugins().concern_every_try = concerned
        logging.root.handlers = handlers
        use_backend(backend)
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)


def precompile(dag: DAG) -> None:
    """Compile the templates and the schedule of a DAG that many tries will be forked with."""
    with suppress(Exception):  # A task that needs a faulty schedule will report it.
        dag.previous_schedule(_DAY)
    for node in dag.task_dict.values():
        precompile_fields(node)


def _rehearse() -> None:
    def work(value: Any, **context: Any) -> Any:
        return value

    def plain(value: Any) -> None:
        pass

    with DAG("warm_up", schedule="@daily", start_date=_DAY, default_args={"retries": 1}) as dag:
        task(work)("{{ ds }} {{ macros.ds_add(ds, 1) }}") >> task(plain)("text")
    end = _DAY + timedelta(days=1)
    run = RunRecord(
        dag_id=dag.dag_id,
        run_id="warm_up",
        run_type=RunType.SCHEDULED,
        state=RunState.RUNNING,
        execution_date=_DAY,
        data_interval_start=_DAY,
        data_interval_end=end,
        run_after=end,
    )
    for task_id in dag.task_dict:
        instance = InstanceRecord(dag_id=dag.dag_id, run_id=run.run_id, task_id=task_id)
        Try(dag, Launch(token="", fileloc="", run=run, instance=instance)).run(lambda started: None)
