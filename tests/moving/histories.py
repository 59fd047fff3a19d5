"""Has a real Apache Airflow make a history from the files in dags/, and keeps it as SQL.

python -m tests.moving.histories 2 path/to/bin/airflow    # rewrites dumps/airflow2.sql
"""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import create_engine, text

from airflow_lite.store.engine import database_url
from tests.support.waiting import free_port, is_listening, wait_for

HERE = Path(__file__).parent
FERNET_KEY = "dGhlIGtleSBvZiB0aGUgdGVzdHMnIGhpc3RvcmllcyE="
PASSWORD = "correct horse"
DUMPED_HOME = "/srv/airflow"
_ROWS_NOT_DUMPED = re.compile(
    r'INSERT INTO "(serialized_dag|dag_code|job|session|sqlite_\w+|known_event_type|chart)"'
)


def dag_files(major):
    return [HERE / "dags" / name for name in ["ledger.py", *(["harvest.py"] if major > 1 else [])]]


def query(url, statement):
    engine = create_engine(database_url(url))
    try:
        with engine.begin() as db:
            result = db.execute(text(statement))
            return [tuple(row) for row in result] if result.returns_rows else []
    finally:
        engine.dispose()


class Airflow:
    def __init__(self, major, program, home, url):
        self.major, self.program, self.home, self.port = major, Path(program), home, free_port()
        self.url = url or f"sqlite:///{home}/airflow.db"
        (home / "dags").mkdir(parents=True)
        for file in dag_files(major):
            shutil.copy(file, home / "dags")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("AIRFLOW")} | {
            "PATH": f"{self.program.parent}{os.pathsep}{os.environ['PATH']}",
            "LAST_DAY": "3",
            "AIRFLOW_HOME": str(home),
            f"AIRFLOW__{'CORE' if major == 1 else 'DATABASE'}__SQL_ALCHEMY_CONN": self.url,
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW__CORE__LOAD_DEFAULT_CONNECTIONS": "False",
            # 2.11.2 cannot encrypt with a recent release of cryptography.
            "AIRFLOW__CORE__FERNET_KEY": "" if major == 2 else FERNET_KEY,
            "AIRFLOW__CORE__PARALLELISM": "2",
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"http://127.0.0.1:{self.port}/execution/",
            "AIRFLOW__WEBSERVER__RBAC": "True",
            "AIRFLOW__SCHEDULER__SCHEDULER_HEARTBEAT_SEC": "1",
        }

    def cli(self, modern, old=None, *arguments):
        words = (old if self.major == 1 else modern).split()
        command = [self.program, *words, *arguments]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def count(self, rows):
        return query(self.url, f"SELECT count(*) FROM {rows}")[0][0]

    @contextmanager
    def serving(self, *arguments):
        with (self.home / "services.out").open("ab") as out:
            process = subprocess.Popen(
                [self.program, *arguments],
                env=self.env,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
            with suppress(ProcessLookupError):  # Its children may still be at work.
                os.killpg(process.pid, signal.SIGKILL)


def make_history(major, program, home, url=None):
    airflow = Airflow(major, program, home, url)
    airflow.cli("db migrate", "initdb")
    _configure(airflow)
    if major > 1:
        airflow.cli("dags reserialize")
    for dag_id in ["ledger", "stuck", "by_hand", *(["juice", "salad", "harvest"] * (major > 1))]:
        airflow.cli("dags unpause", "unpause", dag_id)
    airflow.cli("dags trigger", "trigger_dag", "by_hand", "-r", "first", "-c", '{"size": 3}')
    if major < 3:
        _schedule(airflow, "--skip-serve-logs" if major == 2 else None)
        return
    with airflow.serving("api-server", "-H", "127.0.0.1", "-p", str(airflow.port), "-w", "1"):
        wait_for(lambda: is_listening(airflow.port), "the API server", timeout=200)
        _schedule(airflow, "--skip-serve-logs")


def _configure(airflow):
    uri = "postgres://ada:s3cret-pw@db.example.com:5432/shop?sslmode=require"
    airflow.cli("variables set", "variables --set", "region", "north")
    airflow.cli("pools set", "pool --set", "reports", "3", "For reports")
    airflow.cli("connections add shop --conn-uri", "connections -a --conn_id shop --conn_uri", uri)
    if airflow.major < 3:  # Airflow 3 keeps users in its database only with the FAB provider.
        person = ["-u", "ada", "-f", "A", "-l", "L", "-e", "ada@example.com", "-p", PASSWORD]
        airflow.cli("users create", "create_user", "-r", "Admin", *person)


def _schedule(airflow, flag):
    runs = 7 if airflow.major == 1 else 9
    ended = "dag_run WHERE state IN ('success', 'failed')"
    with airflow.serving("scheduler", *filter(None, [flag])):
        wait_for(lambda: airflow.count(ended) == runs, "Airflow's runs to end", timeout=900)


def dump(home):
    with closing(sqlite3.connect(home / "airflow.db")) as db:
        kept = [line for line in db.iterdump() if not _ROWS_NOT_DUMPED.match(line)]
        hosts = [host for (host,) in db.execute("SELECT DISTINCT hostname FROM task_instance")]
    sql = "\n".join(" ".join(s.split()) if s.startswith("CREATE") else s for s in kept) + "\n"
    for host in filter(None, hosts):
        sql = sql.replace(f"'{host}'", "'worker-1'").replace(f'"{host}"', '"worker-1"')
    return re.sub(r"[\w/.-]+/bin/airflow", "airflow", sql.replace(str(home), DUMPED_HOME))


def restore(major, home):
    """Lay out the home that was dumped. Each log holds its own name."""
    (home / "dags").mkdir(parents=True)
    for file in dag_files(major):
        shutil.copy(file, home / "dags")
    with closing(sqlite3.connect(home / "airflow.db")) as db:
        db.executescript((HERE / "dumps" / f"airflow{major}.sql").read_text())
        db.execute(f"PRAGMA journal_mode = {'WAL' if major == 3 else 'DELETE'}")
    for name in (HERE / "dumps" / f"airflow{major}.logs").read_text().split():
        (home / "logs" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "logs" / name).write_text(f"{name}\n")
    (home / "airflow.cfg").write_text(f"[core]\nload_examples = False\nfernet_key = {FERNET_KEY}\n")
    return f"sqlite:///{home}/airflow.db"


if __name__ == "__main__":
    version, scratch = int(sys.argv[1]), Path(tempfile.mkdtemp(prefix="history-"))
    make_history(version, sys.argv[2], scratch)
    (HERE / "dumps" / f"airflow{version}.sql").write_text(dump(scratch))
    logs = sorted(str(p.relative_to(scratch / "logs")) for p in scratch.glob("logs/**/*.log"))
    task_logs = [path for path in logs if not path.startswith(("scheduler", "dag_processor"))]
    (HERE / "dumps" / f"airflow{version}.logs").write_text("\n".join(task_logs) + "\n")
    print(f"Its home is {scratch}.")
