"""Grows each dimension tenfold, and says how the cost of one task changes. See README.md."""

from __future__ import annotations

import argparse
import sqlite3
import time
from contextlib import closing

import psutil
from bench import executable
from graphs import Figures, Shapes
from processes import adopt_descendants, descendants
from system import PYTHON, TUNED, Home, System, fresh_home
from workloads import backfill, many, mapped, wide

ROOMY = TUNED | {
    "AIRFLOW__CORE__MAX_MAP_LENGTH": "100000",
    "AIRFLOW__CORE__MAX_ACTIVE_RUNS_PER_DAG": "1000",
}
HISTORY = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {runs})
INSERT INTO dag_run (dag_id, run_id, run_type, state, run_after, sort_date, start_order,
    external_trigger, clear_number, options, conf)
SELECT 'old' || (n % 100), n, 'manual', 'failed', datetime(n, 'unixepoch'),
    datetime(n, 'unixepoch'), n, 1, 0, '{{}}', '{{}}' FROM numbers;
WITH RECURSIVE numbers(n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < 199)
INSERT INTO task_instance (dag_run_id, dag_id, run_id, task_id, map_index, state, try_number,
    max_tries, pool, pool_slots, queue, priority_weight, is_forced, resumptions)
SELECT id, dag_id, run_id, n, -1, 'failed', 1, 0, 'default_pool', 1, 'default', 1, 0, 0
FROM dag_run CROSS JOIN numbers;
"""


def with_history(home: Home, shapes: Shapes) -> Figures:
    """The `wide` workload, beside `scale` task instances of other DAGs."""
    home.airflow("db", "migrate")
    with closing(sqlite3.connect(home.processes.folder / "airflow.db")) as database:
        database.executescript(HISTORY.format(runs=int(shapes.scale) // 100))
    return wide(home, Shapes("history", 3))


DIMENSIONS = {
    # The workload, the smaller size, and how much of that a scale of 1 gives.
    "tasks": (wide, 1000, 300),
    "files": (many, 500, 60),
    "mapped": (mapped, 1000, 200),
    "runs": (backfill, 100, 60),
    "history": (with_history, 1_000_000, 1),
}


def grow(system: System, name: str) -> None:
    workload, small, unit = DIMENSIONS[name]
    rates = []
    for size in (small, 10 * small):
        with fresh_home(system, ROOMY, timeout=900) as home:
            rates.append(workload(home, Shapes(name, size / unit))["tasks_per_s"])
    print(
        f"{name:8} {small:>9,}: {rates[0]:4.0f} tasks/s   tenfold: {rates[1]:4.0f} tasks/s"
        f"   cost of a task x{rates[0] / rates[1]:.2f}",
        flush=True,
    )


def soak(system: System, tasks: int) -> None:
    """Print the memory and open files of the scheduler, supervisor and template as tasks go by."""
    arguments = "schedule='@daily', start_date=datetime(1990, 1, 1), is_paused_upon_creation=False"
    body = ["for n in range(100): PythonOperator(task_id=f't{n}', python_callable=int)"]
    with fresh_home(system, TUNED, timeout=3600) as home:
        home.airflow("db", "migrate")
        home.add_dag("soak", f"{arguments}, max_active_runs=4", PYTHON, body)
        home.start()
        for goal in range(tasks // 5, tasks + 1, tasks // 5):
            while int(home.query("SELECT COALESCE(MAX(id), 0) FROM task_try")[0]) < goal:
                home.processes.check()
                time.sleep(1)
            oldest = sorted(descendants(), key=psutil.Process.create_time)[:3]
            sizes = (f"{p.memory_info().rss / 2**20:.1f} MiB, {p.num_fds()} files" for p in oldest)
            print(f"after {goal:>7,} tasks:", "; ".join(sizes), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--airflow", type=executable, required=True, metavar="PATH")
    parser.add_argument("dimensions", nargs="*", help=f"{', '.join(DIMENSIONS)} or soak")
    parser.add_argument("--soak-tasks", type=int, default=100_000, metavar="N")
    args = parser.parse_args()
    adopt_descendants()
    system = System.probe(args.airflow, None)
    for name in args.dimensions or [*DIMENSIONS, "soak"]:
        soak(system, args.soak_tasks) if name == "soak" else grow(system, name)


if __name__ == "__main__":
    main()
