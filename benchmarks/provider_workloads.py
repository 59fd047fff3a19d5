"""Workloads for DAG files that use a provider package. They need the sqlite provider."""

from __future__ import annotations

import subprocess

from graphs import Figures, Shapes, rate
from system import MANUAL, PYTHON, Home
from workloads import Skipped, edges, python_tasks, release, start_with

SQL = "from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator"
HOOK = "from airflow.providers.sqlite.hooks.sqlite import SqliteHook"


def provider(home: Home, shapes: Shapes) -> Figures:
    """The `wide` workload, in a file that imports a provider."""
    _require_provider(home)
    dag_id, graph = shapes.name(), shapes.fan(shapes.size(300))
    start_with(home, dag_id, MANUAL, f"{PYTHON}\n{SQL}\n{HOOK}", python_tasks(graph))
    return release(home, graph, rate, "dags", "trigger", dag_id)


def sql(home: Home, shapes: Shapes) -> Figures:
    """Each task looks up a Connection, finds its hook among the providers and runs a query."""
    _require_provider(home)
    database = home.processes.folder / "data.db"
    home.processes.env["AIRFLOW_CONN_DATA"] = f'{{"conn_type": "sqlite", "host": "{database}"}}'
    dag_id, graph = shapes.name(), shapes.fan(shapes.size(300))
    body = [
        f"{name} = SQLExecuteQueryOperator(task_id={name!r}, conn_id='data', "
        f"sql='SELECT ?', parameters=[{name!r}], "
        "handler=lambda cursor: stamp(cursor.fetchone()[0]))"
        for name in graph
    ]
    start_with(home, dag_id, MANUAL, SQL, body + edges(graph))
    return release(home, graph, rate, "dags", "trigger", dag_id)


def _require_provider(home: Home) -> None:
    command = [home.system.executable, "providers", "list", "-o", "json"]
    listed = subprocess.run(command, env=home.processes.env, capture_output=True, text=True)
    if "apache-airflow-providers-sqlite" not in listed.stdout:
        raise Skipped("this installation lacks apache-airflow-providers-sqlite")


PROVIDER_WORKLOADS = {"provider": provider, "sql": sql}
