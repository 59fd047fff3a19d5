"""Runs random DAGs on real processes while faults strike, then checks every promise.

    python -m tests.chaos.chaos --on celery --seed 7 --faults 300 --tasks 7000

A seed fixes the DAGs and the order of the faults. Their timing is the machine's.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from tests.chaos import checks
from tests.chaos.dags import TASKS_PER_DAG, random_dag
from tests.chaos.faults import Faults
from tests.support.brokers import Redis
from tests.support.deployment import Deployment
from tests.support.postgres import Postgres
from tests.support.waiting import free_port, wait_for

DAG_COUNT = 6
LONGEST_CALM_SECONDS = 1.5


class Report(NamedTuple):
    violations: list[str]
    faults: dict[str, int]
    instances: int
    launches: int


def run(home, on, seed, fault_count, task_count):
    chance = random.Random(seed)
    days = -(-task_count // (DAG_COUNT * TASKS_PER_DAG))
    with ExitStack() as stack:
        deployment, services, servers = _deploy(stack, home, on)
        for number in range(DAG_COUNT):
            deployment.add_dag(f"d{number}", random_dag(chance, f"d{number}", days))
        faults = stack.enter_context(closing(Faults(chance, deployment, services, servers)))
        stack.callback(deployment.close)
        _strike(deployment, faults, fault_count, launches_between=task_count // fault_count)
        faults.wear_off()
        is_done = _wait_until_done(deployment, faults, DAG_COUNT * days)
        found = [*checks.violations(deployment, faults, days), *["it is stuck"] * (not is_done)]
        [(instances,)] = deployment.query("SELECT COUNT(*) FROM task_instance")
        launches = sum(entry["event"] == "began" for entry in checks.read_witness(deployment))
        return Report(found, dict(sorted(faults.counts.items())), instances, launches)


def _deploy(stack, home, on):
    services = {"scheduler": ["scheduler"], "webserver": ["webserver", "-p", str(free_port())]}
    servers = {}
    postgres = None if on == "sqlite" else stack.enter_context(closing(Postgres()))
    deployment = Deployment(home, postgres and postgres.new_database())
    deployment.env["AIRFLOW__LOGGING__WORKER_LOG_SERVER_HOST"] = "127.0.0.1"
    if postgres:
        servers["database"] = lambda: (deployment.store.close(), postgres.stop(), postgres.start())
    if on == "celery":
        redis = stack.enter_context(closing(Redis()))
        servers["broker"] = lambda: (redis.close(), redis.start())
        services |= {f"worker{n}": ["celery", "worker", "-c", "8", "-H", f"w{n}"] for n in (1, 2)}
        deployment.env |= {
            "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor",
            "AIRFLOW__CELERY__BROKER_URL": redis.url,
            "AIRFLOW__SCHEDULER__TASK_QUEUED_TIMEOUT": "5",
        }
    shutil.copy(Path(__file__).with_name("witness.py"), home / "dags")
    (home / "locks").mkdir()
    (home / "witness.jsonl").touch()
    deployment.cli("pools", "set", "narrow", "3", "")
    return deployment, services, servers


def _strike(deployment, faults, count, launches_between):
    """Faults keep pace with the work, so that they are spread over all of it."""
    witness = deployment.home / "witness.jsonl"
    bytes_per_launch = 350
    faults.revive()
    wait_for(lambda: witness.stat().st_size, "the first task")
    while faults.counts.total() < count:
        due = (faults.counts.total() + 1) * launches_between * bytes_per_launch
        calm_until = time.monotonic() + LONGEST_CALM_SECONDS
        while witness.stat().st_size < due and time.monotonic() < calm_until:
            faults.revive()
            time.sleep(0.02)
        faults.inject()


def _wait_until_done(deployment, faults, run_count, patience=90):
    """Return False if no try has ended for `patience` seconds."""
    query = """SELECT (SELECT COUNT(*) FROM dag_run WHERE state IN ('success', 'failed')),
        (SELECT COUNT(*) FROM task_instance WHERE token IS NOT NULL)
        + (SELECT COUNT(*) FROM pending_callback), (SELECT COUNT(*) FROM task_try)"""
    seen, deadline = None, 0
    while (counts := deployment.query(query)[0])[:2] != (run_count, 0):
        if counts != seen:
            seen, deadline = counts, time.monotonic() + patience
        elif time.monotonic() > deadline:
            return False
        faults.revive()
        time.sleep(0.2)
    return True


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--on", choices=["sqlite", "postgres", "celery"], default="sqlite")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--tasks", type=int, default=2000)
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="chaos-"))
    report = run(folder / "home", options.on, options.seed, options.faults, options.tasks)
    print(*report.violations, report.faults, sep="\n")
    print(
        f"{sum(report.faults.values())} faults, {report.instances} task instances, "
        f"{report.launches} launches, {len(report.violations)} violations"
    )
    if report.violations:
        sys.exit(f"The home is kept in {folder}.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
