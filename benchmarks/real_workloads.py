"""Workloads that look like real use, so that the fast path is not only for toy files."""

from __future__ import annotations

import time
from collections.abc import Callable

from graphs import Figures, Graph, Shapes, Stamp, rate, read_stamps
from processes import pss_mib
from system import MANUAL, PYTHON, Home
from workloads import edges, python_tasks, release, start_with


def top_level(home: Home, shapes: Shapes) -> Figures:
    """The file reads two Variables and the clock each time it is evaluated."""
    imports = f"{PYTHON}\nfrom airflow.models import Variable\n"
    imports += "STAGE, OWNER = Variable.get('stage'), Variable.get('owner', 'etl')\n"
    imports += "TODAY = datetime.now()"
    home.airflow("db", "migrate")
    home.airflow("variables", "set", "stage", "production")
    graph = _layers(shapes)
    return _trigger(home, shapes, graph, imports, python_tasks(graph))


def xcom(home: Home, shapes: Shapes) -> Figures:
    """Each task takes the results of its upstream tasks and returns one."""
    graph = _layers(shapes)
    body = [
        "@task",
        "def step(name, *earlier):",
        "    stamp(name)",
        "    return {'rows': 1 + sum(each['rows'] for each in earlier), 'ids': list(range(50))}",
    ]
    for name, upstream in graph.items():
        body.append(f"{name} = step.override(task_id={name!r})({name!r}, {', '.join(upstream)})")
    return _trigger(home, shapes, graph, "from airflow.decorators import task", body)


def sql_files(home: Home, shapes: Shapes) -> Figures:
    """Each task renders a SQL file of its own, which includes another."""
    graph, folder = _layers(shapes), home.processes.folder / "dags"
    (folder / "recent.sql").write_text("day >= '{{ macros.ds_add(ds, -7) }}'")
    columns = "{% for n in range(20) %}SUM(c{{ n }}) AS s{{ n }}, {% endfor %}"
    body = []
    for name in graph:
        query = f"SELECT {columns} 1 FROM {{{{ params.db }}}}.{name}\n"
        (folder / f"{name}.sql").write_text(query + "WHERE {% include 'recent.sql' %}")
        body.append(
            f"{name} = PythonOperator(task_id={name!r}, python_callable=stamp, op_args=[{name!r}], "
            f"templates_dict={{'sql': '{name}.sql'}}, templates_exts=['.sql'], "
            "params={'db': 'ods'})"
        )
    dag_id = shapes.name()
    start_with(home, dag_id, MANUAL, PYTHON, body + edges(graph))
    date_option = "-l" if home.system.version.startswith("3.") else "-e"
    return release(home, graph, rate, "dags", "trigger", dag_id, date_option, "2024-06-01")


def chatty(home: Home, shapes: Shapes) -> Figures:
    """Each task prints 200 lines and logs 50."""
    graph = _layers(shapes)
    talk = """
import logging
def talk(name):
    for number in range(50):
        logging.info("Loaded batch %d of %s", number, name)
        for part in range(4):
            print("part", part, "of batch", number, "is done")
    stamp(name)"""
    body = [line.replace("=stamp", "=talk") for line in python_tasks(graph)]
    return _trigger(home, shapes, graph, PYTHON + talk, body)


def sensors(home: Home, shapes: Shapes) -> Figures:
    """Each sensor is rescheduled twice, so the launches are three times the tasks."""
    graph: Graph = {shapes.name(): [] for _ in range(shapes.size(40))}
    poke = f"""
from airflow.sensors.python import PythonSensor
def third_time(name):
    with open({str(home.processes.folder)!r} + "/" + name, "a") as pokes:
        pokes.write("x")
        return pokes.tell() == 3 and not stamp(name)"""
    body = [
        f"PythonSensor(task_id={name!r}, python_callable=third_time, op_args=[{name!r}], "
        "mode='reschedule', poke_interval=0.001)"
        for name in graph
    ]
    # They all end at about the same time, so only the total says anything.
    return _trigger(home, shapes, graph, poke, body, measure=lambda _: {})


def sleepers(home: Home, shapes: Shapes) -> Figures:
    """Many tasks at once that only wait, and the memory that each takes."""
    graph: Graph = {shapes.name(): [] for _ in range(shapes.size(200))}
    wake = home.processes.folder / "wake"
    home.processes.env["AIRFLOW__CORE__PARALLELISM"] = str(len(graph))
    home.processes.env["AIRFLOW__CORE__DEFAULT_POOL_TASK_SLOT_COUNT"] = str(len(graph))
    sleep = f"""
def sleep(name):
    stamp(name)
    while not os.path.exists({str(wake)!r}):
        time.sleep(1)"""
    body = [line.replace("=stamp", "=sleep") for line in python_tasks(graph)]
    dag_id = shapes.name()
    start_with(home, dag_id, MANUAL, PYTHON + sleep, body)
    idle, began = pss_mib(), time.time()
    home.airflow("dags", "trigger", dag_id)
    home.processes.wait("all to be asleep", lambda: len(read_stamps(home.ran)) == len(graph))
    each = (pss_mib() - idle) / len(graph)
    wake.touch()
    return {"all_running_s": home.finish(graph)[-1].time - began, "each_pss_mib": each}


def _layers(shapes: Shapes) -> Graph:
    return shapes.layered(shapes.size(100), width=10)


def _trigger(
    home: Home,
    shapes: Shapes,
    graph: Graph,
    imports: str,
    body: list[str],
    measure: Callable[[list[Stamp]], Figures] = rate,
) -> Figures:
    dag_id = shapes.name()
    start_with(home, dag_id, MANUAL, imports, body)
    return release(home, graph, measure, "dags", "trigger", dag_id)


REAL_WORKLOADS = {
    workload.__name__: workload
    for workload in (top_level, xcom, sql_files, chatty, sensors, sleepers)
}
