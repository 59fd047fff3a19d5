"""The same DAGs and the same history for airflow-lite and for Airflow 2, written to SQLite."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

FIRST_DAY = date(2024, 1, 1)
RUNS, TASKS = 100, 10
WIDE_RUNS, WIDE_TASKS = 25, 1000
_LOG_LINE = "[2024-01-01 00:00:00,000] {work.py:1} INFO - Processed batch %09d of the input.\n"
_LOG_END = "Traceback (most recent call last):\n  File 'work.py'\nValueError: needle\n"

_DAG_FILE = """\
from datetime import datetime
from airflow import DAG
from airflow.operators.bash import BashOperator

def make(dag_id, count, width):
    with DAG(dag_id, start_date=datetime(2024, 1, 1), schedule="@daily", tags=[dag_id[-1]]) as dag:
        tasks = [BashOperator(task_id=f"task_{{n:04}}", bash_command="true") for n in range(count)]
        for n in range(width, count):
            tasks[n] << [tasks[n - width], tasks[n - n % width - width + (n * 7 + 1) % width]]
    globals()[dag_id] = dag

for number in range({dags}):
    make(f"dag_{{number:04}}", {tasks}, 2)
make("wide", {wide_tasks}, 25)
"""


def _time(base: str, shift: str = "0") -> str:
    return f"strftime('%Y-%m-%d %H:%M:%S.000000', {base}, ({shift}) || ' seconds')"


_DAY = _time(f"'{FIRST_DAY}'", "n * 86400")
_NEXT_DAY = _time(f"'{FIRST_DAY}'", "(n + 1) * 86400")
# Each system is given those of these columns that its table has.
_RUN = {
    "dag_id": "dag.dag_id",
    "run_id": f"'scheduled__' || strftime('%Y-%m-%dT%H:%M:%S+00:00', {_DAY})",
    "run_type": "'scheduled'",
    "state": "iif((n + dag.rowid) % 20, 'success', 'failed')",
    **dict.fromkeys(("execution_date", "data_interval_start", "sort_date"), _DAY),
    **dict.fromkeys(("data_interval_end", "run_after", "queued_at", "start_date"), _NEXT_DAY),
    "end_date": _time(_NEXT_DAY, "600"),
    **dict.fromkeys(("start_order", "external_trigger", "clear_number"), "0"),
    "options": "'{}'",
}
_OWN_RUN = {"conf": "'{}'", "dag_hash": "dag.dag_hash"}
_AIRFLOW_RUN = {"log_template_id": "(SELECT max(id) FROM log_template)"}
_INSTANCE = {
    "dag_run_id": "run.id",
    "dag_id": "run.dag_id",
    "run_id": "run.run_id",
    "task_id": "printf('task_%04d', n)",
    "map_index": "-1",
    "state": f"iif(n = {TASKS - 1}, run.state, 'success')",
    **dict.fromkeys(("try_number", "pool_slots", "priority_weight"), "1"),
    **dict.fromkeys(("max_tries", "is_forced", "resumptions"), "0"),
    "operator": "'BashOperator'",
    "pool": "'default_pool'",
    "queue": "'default'",
    "hostname": "'localhost'",
    "queued_dttm": _time("run.start_date", "n / 2"),
    "start_date": _time("run.start_date", "n / 2 + 1"),
    "end_date": _time("run.start_date", "n / 2 + 31"),
    "duration": "30",
    "log_path": "printf('dag_id=%s/run_id=%s/task_id=task_%04d/attempt=1.log', "
    "run.dag_id, run.run_id, n)",
}


def run_id(day: int) -> str:
    return f"scheduled__{FIRST_DAY + timedelta(days=day)}T00:00:00+00:00"


def write_dags(home: Path, count: int) -> None:
    (home / "dags").mkdir(parents=True)
    text = _DAG_FILE.format(dags=count, tasks=TASKS, wide_tasks=WIDE_TASKS)
    (home / "dags" / "generated.py").write_text(text)


def write_history(home: Path, *, is_airflow: bool = False, first_day: int = 0) -> int:
    """Give each stored DAG its runs, and return the number of task instances."""
    with closing(sqlite3.connect(home / "airflow.db")) as db, db:
        db.execute("CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO numbers VALUES (?)", [(n,) for n in range(WIDE_TASKS)])
        db.execute("PRAGMA cache_size = -500000")
        [(earlier,)] = db.execute("SELECT coalesce(max(id), 0) FROM dag_run")
        run = _RUN | (_AIRFLOW_RUN if is_airflow else _OWN_RUN)
        runs = f"iif(dag.dag_id = 'wide', {WIDE_RUNS}, {RUNS})"
        days = f"(SELECT n + {first_day} AS n, n AS place FROM numbers WHERE n < {RUNS})"
        _fill(db, "dag_run", run, f"{days} CROSS JOIN dag WHERE place < {runs}")
        tasks = f"iif(run.dag_id = 'wide', {WIDE_TASKS}, {TASKS})"
        new = f"run.id > {earlier} AND n < {tasks}"
        source = f"dag_run AS run CROSS JOIN numbers WHERE {new} ORDER BY run.id"
        return _fill(db, "task_instance", _INSTANCE, source)


def _fill(db: sqlite3.Connection, table: str, values: dict[str, str], source: str) -> int:
    names = [row[1] for row in db.execute(f"PRAGMA table_info({table})") if row[1] in values]
    selected = ", ".join(values[name] for name in names)
    statement = f"INSERT INTO {table} ({', '.join(names)}) SELECT {selected} FROM {source}"
    return db.execute(statement).rowcount


def write_log(home: Path, dag_id: str, day: int, task_id: str, size: int) -> None:
    path = home / f"logs/dag_id={dag_id}/run_id={run_id(day)}/task_id={task_id}/attempt=1.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    block = "".join(_LOG_LINE % number for number in range(500))
    with path.open("w") as file:
        for _ in range(size // len(block) + 1):
            file.write(block)
        file.write(_LOG_END)
