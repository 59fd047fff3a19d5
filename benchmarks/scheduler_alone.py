"""How many task starts a second airflow-lite's scheduler makes when tasks cost nothing.

    python benchmarks/scheduler_alone.py --db postgresql://postgres@127.0.0.1/postgres

The scheduler is the real one. Its executor stands in for all the workers: one statement stores a
batch of tickets as succeeded, with the notes that workers would leave. With `--claim`, it makes
the queries of a real worker instead, in the scheduler's own process.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import text
from system import scratch_database

from airflow_lite.config.settings import Settings
from airflow_lite.core.launch import Outcome
from airflow_lite.core.states import TaskState
from airflow_lite.executors.base import BaseExecutor, Ticket
from airflow_lite.processes.loop import Loop
from airflow_lite.scheduler.board import Board
from airflow_lite.scheduler.scheduler import Scheduler
from airflow_lite.store import jobs, launches, results
from airflow_lite.store.database import Store

DAG_FILE = """\
from datetime import datetime

from airflow import DAG
from airflow.models.baseoperator import chain
from airflow.operators.bash import BashOperator

for number in range({dags}):
    with DAG(f"dag{{number}}", schedule="@once", start_date=datetime(2024, 1, 1)):
        chain(*(
            [BashOperator(task_id=f"t{{layer}}_{{n}}", bash_command="true") for n in range(10)]
            for layer in range(10)
        ))
"""
SUCCEED = text("""
    WITH done AS (
        UPDATE task_instance SET state = 'success', token = NULL, try_number = try_number + 1
        WHERE token = ANY(:tokens) AND state = 'queued' RETURNING dag_id, dag_run_id, id
    )
    INSERT INTO pending_change (dag_id, dag_run_id, task_instance_id) SELECT * FROM done
""")


class FreeExecutor(BaseExecutor):
    def __init__(self, job: jobs.Job, claims: bool) -> None:
        super().__init__()
        self.starts = 0
        self.first_start: float | None = None
        self._job, self._claims = job, claims

    def submit(self, tickets: list[Ticket]) -> None:
        if not tickets:
            return
        self.first_start = self.first_start or time.monotonic()
        self.starts += len(tickets)
        store, tokens = self.store, [ticket.token for ticket in tickets]
        with store.writing() as db:
            if self._claims:
                launches.claim(db, tokens, self._job, lambda _: "log", store.cipher, store.clock())
                success = Outcome(TaskState.SUCCESS, store.clock())
                results.record(db, dict.fromkeys(tokens, success), store.cipher)
            else:
                db.execute(SUCCEED, {"tokens": tokens})
        self.wake()


def measure(store: Store, dags: int, claims: bool) -> float:
    job = jobs.Job.begin(store, jobs.SCHEDULER)
    job.try_to_lead()
    executor, tasks = FreeExecutor(job, claims), 100 * dags
    with closing(Loop()) as loop:
        scheduler = Scheduler(store, loop, job, executor, Board())
        while executor.starts < tasks:
            scheduler.step()
            scheduler.sleep()
        seconds = time.monotonic() - (executor.first_start or 0)
        scheduler.step()
        scheduler.close(10)
    with store.reading() as db:
        once = "SELECT count(*) FROM task_instance WHERE state = 'success' AND try_number = 1"
        if db.scalar(text(once)) != tasks:
            sys.exit("Not every task has succeeded exactly once.")
    return tasks / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", required=True, metavar="URL", help="a PostgreSQL server")
    parser.add_argument("--dags", type=int, default=200, help="of 100 tasks each (default: 200)")
    parser.add_argument("--slots", default="512", help="tasks under way at once (default: 512)")
    parser.add_argument("--claim", action="store_true", help="also make the workers' queries")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, scratch_database(args.db) as url:
        os.environ.update(
            AIRFLOW_HOME=home,
            AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=url,
            AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION="False",
            AIRFLOW__CORE__PARALLELISM=args.slots,
            AIRFLOW__CORE__DEFAULT_POOL_TASK_SLOT_COUNT=args.slots,
            AIRFLOW__LOGGING__SERVE_LOGS="False",
            AIRFLOW__SCHEDULER__MIN_FILE_PROCESS_INTERVAL="3600",
        )
        (folder := Path(home, "dags")).mkdir()
        (folder / "many.py").write_text(DAG_FILE.format(dags=args.dags))
        with closing(Store(Settings())) as store:
            store.migrate()
            rate = measure(store, args.dags, args.claim)
    print(f"{100 * args.dags} tasks: {rate:.0f} starts a second")


if __name__ == "__main__":
    main()
