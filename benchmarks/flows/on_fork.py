"""The floor for any system that gives a task its own process: fork, log two lines, exit.

It stores nothing. It loads what any Airflow-style task needs, since a fork costs by what is loaded.
"""

import gc
import importlib
import os
from graphlib import TopologicalSorter

from common import FOLDER, GRAPH, WORKERS, stamp


def run_task(name: str) -> None:
    with open(FOLDER / f"{name}.log", "w", buffering=1) as log:
        print("Starting", name, file=log)
        stamp(name)
        print("Done", file=log)


def main(_mode: str) -> None:
    for library in ("croniter", "jinja2", "pendulum"):
        importlib.import_module(library)
    gc.freeze()
    order = TopologicalSorter(GRAPH)
    order.prepare()
    ready: list[str] = []
    running: dict[int, str] = {}
    while order.is_active():
        ready += order.get_ready()
        while ready and len(running) < WORKERS:
            name = ready.pop()
            if not (pid := os.fork()):
                run_task(name)
                os._exit(0)
            running[pid] = name
        order.done(running.pop(os.wait()[0]))
