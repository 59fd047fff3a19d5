"""A scratch AIRFLOW_HOME with real processes, driven through the command line."""

import os
import subprocess
import sys
import textwrap
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import psutil
from sqlalchemy import text

from airflow_lite.config.settings import Settings
from airflow_lite.store.database import Store
from tests.support.waiting import wait_for

AIRFLOW = Path(sys.executable).with_name("airflow")
PREAMBLE = """\
import os, signal, subprocess, sys, time
from datetime import datetime, timedelta
from pathlib import Path

from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
from airflow.operators.bash import BashOperator
from airflow.operators.python import PythonOperator

HOME = Path(os.environ["AIRFLOW_HOME"])
ONCE = {"start_date": datetime(2024, 1, 1), "schedule": "@once"}


def note(name, value=""):
    with open(HOME / f"{name}.notes", "a") as file:
        file.write(f"{value}\\n")


def hold(name):
    note(name, os.getpid())
    while not (HOME / f"{name}.released").exists():
        time.sleep(0.02)

"""


class Deployment:
    """In its DAG files, `note` leaves a line for `notes`, and `hold` waits for `release`."""

    def __init__(self, home, url=None, airflow=AIRFLOW):
        self.home, self.airflow = home, airflow
        (home / "dags").mkdir(parents=True)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("AIRFLOW")} | {
            "PATH": f"{airflow.parent}{os.pathsep}{os.environ['PATH']}",
            "AIRFLOW_HOME": str(home),
            "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": url or f"sqlite:///{home}/airflow.db",
        }
        self._started = []

    @cached_property
    def store(self):
        store = Store(Settings(self.env))
        store.migrate()
        return store

    def write(self, name, content):
        """Write a file of the home in one step, so that no one reads half of it."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.home / "draft"
        draft.write_text(textwrap.dedent(content))
        return draft.replace(path)

    def add_dag(self, name, body):
        return self.write(f"dags/{name}.py", PREAMBLE + textwrap.dedent(body))

    def cli(self, *arguments, check=True):
        assert self.store
        done = subprocess.run(
            [self.airflow, *arguments], env=self.env, capture_output=True, text=True, timeout=120
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def start(self, *arguments):
        """Start a service, the scheduler by default. Its output goes to `services.out`."""
        assert self.store
        with (self.home / "services.out").open("ab") as out:
            process = subprocess.Popen(
                [self.airflow, *(arguments or ["scheduler"])],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )
        self._started.append(process)
        return process

    def query(self, statement, **parameters):
        with self.store.writing() as db:
            result = db.execute(text(statement), parameters)
            return [tuple(row) for row in result] if result.returns_rows else []

    def task_states(self, dag_id):
        """Return "state try_number" by task id, for a DAG that has one run."""
        query = "SELECT task_id, map_index, state, try_number FROM task_instance WHERE dag_id = :d"
        return {
            task_id if index < 0 else f"{task_id}[{index}]": f"{state} {tries}"
            for task_id, index, state, tries in self.query(query, d=dag_id)
        }

    def run_states(self, dag_id):
        query = "SELECT state FROM dag_run WHERE dag_id = :d ORDER BY sort_date"
        return [state for (state,) in self.query(query, d=dag_id)]

    def wait_for_runs(self, dag_id, count=1):
        """Return the states of a DAG's runs, once there are that many and all have ended."""

        def ended():
            states = self.run_states(dag_id)
            return len(states) >= count and set(states) <= {"success", "failed"} and states

        return wait_for(ended, f"{count} run(s) of {dag_id} to end")

    def log_of(self, dag_id, task_id):
        paths = sorted(self.home.glob(f"logs/dag_id={dag_id}/*/task_id={task_id}/**/*.log"))
        return "".join(path.read_text(errors="replace") for path in paths)

    def notes(self, name):
        path = self.home / f"{name}.notes"
        return path.read_text().split("\n")[:-1] if path.exists() else []

    def wait_for_notes(self, name, count=1):
        wait_for(lambda: len(self.notes(name)) >= count, f"{count} note(s) of {name}")
        return self.notes(name)

    def release(self, name):
        (self.home / f"{name}.released").touch()

    def processes(self):
        """Return the live processes that were started for this home, however detached."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                is_ours = process.environ().get("AIRFLOW_HOME") == str(self.home)
                found += [process] if is_ours and process.pid != os.getpid() else []
        return found

    def close(self):
        def kill_all():
            left = self.processes()
            for process in left:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            return not left

        wait_for(kill_all, "the deployment's processes to die")
        for process in self._started:
            process.wait()
        if "store" in vars(self):
            self.store.close()
        if (output := self.home / "services.out").exists():
            print(output.read_text(errors="replace")[-5000:])  # Shown if the test has failed.
