"""Does once, before the fork, the work that every child would otherwise repeat.

A first call imports, reads settings, fills caches and specialises bytecode. In a child, each of
those also copies pages of the template.
"""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta

from airflow_lite.core.launch import Launch
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.requests import GetConnection, GetVariable, PullItem, PullXComs
from airflow_lite.core.states import RunState, RunType
from airflow_lite.runtime import working_set
from airflow_lite.runtime.link import Link, answer_decoder
from airflow_lite.runtime.loader import Loader, module_name
from airflow_lite.runtime.parse import parse
from airflow_lite.runtime.task import run_task
from airflow_lite.sdk import policies
from airflow_lite.sdk.backend import use_backend
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.plugins import plugins
from airflow_lite.sdk.templating import precompile_fields
from airflow_lite.wire.channel import Channel

_FILE = os.path.join(os.path.dirname(__file__), "rehearsal_dag.py")
_DAY = datetime(2024, 1, 1, tzinfo=UTC)
_COMMON_IMPORTS = {
    "airflow.decorators": "dag task_group",
    "airflow.exceptions": "AirflowException AirflowSkipException",
    "airflow.models": "BaseOperator DAG Variable",
    "airflow.models.baseoperator": "chain",
    "airflow.operators.bash_operator": "BashOperator",
    "airflow.operators.dummy_operator": "DummyOperator",
    "airflow.operators.python_operator": "PythonOperator",
    "airflow.providers.standard.operators.bash": "BashOperator",
    "airflow.providers.standard.operators.python": "PythonOperator",
    "airflow.sdk": "DAG dag task",
    "airflow.sensors.python": "PythonSensor",
    "airflow.utils.dates": "days_ago",
    "airflow.utils.task_group": "TaskGroup",
    "airflow.utils.trigger_rule": "TriggerRule",
}
_ROUNDS = 8
"""Python specialises a function's bytecode at its eighth call."""


def rehearse(loader: Loader, *, with_tries: bool) -> None:
    with _leaving_no_trace(loader):
        parse(_FILE, loader)
        if with_tries:
            for kind in (GetConnection, GetVariable, PullItem, PullXComs):
                answer_decoder(kind)
            for module, names in _COMMON_IMPORTS.items():
                __import__(module, fromlist=names.split())
            _try("bash", loader)
            for _ in range(_ROUNDS):
                parse(_FILE, loader)
                _try("with_context", loader)
                _try("python", loader)
            working_set.learn_from(lambda: _try("python", loader))


def precompile(dag: DAG) -> None:
    """Compile the templates and the schedule of a DAG that many tries will be forked with."""
    with suppress(Exception):  # A task that needs a faulty schedule will report it.
        dag.previous_schedule(_DAY)
    for node in dag.task_dict.values():
        precompile_fields(node)


def _try(task_id: str, loader: Loader) -> None:
    end = _DAY + timedelta(days=1)
    run = RunRecord(
        dag_id="rehearsal",
        run_id="rehearsal",
        run_type=RunType.SCHEDULED,
        state=RunState.RUNNING,
        execution_date=_DAY,
        data_interval_start=_DAY,
        data_interval_end=end,
        run_after=end,
    )
    instance = InstanceRecord(dag_id=run.dag_id, run_id=run.run_id, task_id=task_id)
    parent, child = map(Channel, socket.socketpair())
    with closing(parent), closing(child), open(os.devnull, "wb") as journal:
        parent.send(Launch(token="", fileloc=_FILE, run=run, instance=instance))
        link = Link(child)
        use_backend(lambda request: [])
        run_task(child.receive(), link, loader, journal.fileno())


@contextmanager
def _leaving_no_trace(loader: Loader) -> Iterator[None]:
    """The deployment's policies and listeners must not hear of it, nor a child find its remains."""
    holders, concerned = policies.sources().copy(), plugins().concern_every_try
    policies.sources().clear()
    plugins().concern_every_try = False
    backend, environment = use_backend(lambda request: []), dict(os.environ)
    try:
        yield
    finally:
        policies.sources().extend(holders)
        plugins().concern_every_try = concerned
        use_backend(backend)
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
        tempfile.tempdir = None  # A file may set TMPDIR.
        sys.modules.pop(module_name(_FILE), None)
        loader.sources.read.clear()
        loader.cost = []
