"""Compares airflow-lite with an installation of Apache Airflow on that installation's examples.

Usage: python -m tests.examples.compare PATH/TO/bin/airflow [--keep FOLDER]
"""

import argparse
import json
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from sqlalchemy import update

from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import UserError
from airflow_lite.core.requests import TriggerRun
from airflow_lite.operations.trigger import trigger
from airflow_lite.store.tables import dag
from tests.examples.inspect_dags import DATE, NOT_STARTED
from tests.support.deployment import Deployment
from tests.support.waiting import wait_for

NOT_RUN = {
    "calls an outside address": "example_dag_decorator example_retry_policy tutorial_objectstorage",
    "installs packages": "example_branch_operator example_branch_operator_decorator "
    "example_python_decorator example_python_operator tutorial_taskflow_api_virtualenv",
    "needs Kubernetes": "example_kubernetes_executor example_local_kubernetes_executor",
    "sleeps for long": "example_deadline_alert example_external_task_marker_dag example_sla_dag",
    "waits for a person": "example_hitl_conditional_branch example_hitl_operator "
    "example_hitl_request_input",
    "needs a scheduler, which Airflow's side lacks": "example_subdag_operator "
    "example_external_task_parent_deferrable",
    "waits for an outside event": "example_asset_sensor",
    "deletes files at fixed paths": "example_asset_with_watchers example_sensors",
}
FAILING_IN_AIRFLOW = {"example_inlet_event_extra", "example_task_state_store_async"}
"""Airflow 3's `dag.test()` finds the one's asset inactive, and cannot await the other's calls."""
LEFT_OUT = {name for names in NOT_RUN.values() for name in names.split()}
FOLDERS = ("example_dags", "providers/standard/example_dags")


def inspect(side, job, paths, output):
    """Return what `inspect_dags.py` finds on one side, by file."""
    script = Path(__file__).with_name("inspect_dags.py")
    command, found = [side.airflow.with_name("python"), "-P", script, job, output], {}
    with output.with_suffix(".log").open("w") as log:
        while left := [path for path in paths if path not in found]:  # A run that hangs ends it.
            output.unlink(missing_ok=True)
            _run(side, [*command, *left], stdout=log, stderr=log)
            found |= json.loads(output.read_text())
    return found


def _run(side, command, **options):
    return subprocess.run(command, env=side.env, cwd=side.home, stdin=subprocess.DEVNULL, **options)


class Peer:
    """Apache Airflow. What it has answered is kept in `folder`, because it takes minutes."""

    def __init__(self, airflow, folder, scratch):
        self.folder, self.side = folder, Deployment(scratch / "peer", airflow=airflow)
        self.side.env["AIRFLOW__CORE__FERNET_KEY"] = ""
        self.packages = next(airflow.parents[1].glob("lib/python*/site-packages"))
        root = self.packages / "airflow"
        self.files = [str(path) for name in FOLDERS for path in sorted((root / name).rglob("*.py"))]

    def has(self, package):
        command = [self.side.airflow.with_name("python"), "-c", f"import {package}"]
        return subprocess.run(command, env=self.side.env, capture_output=True).returncode == 0

    @cached_property
    def _prepared(self):
        """Some examples need the database even to load, and Airflow 3 tests only stored DAGs."""
        self.side.env["AIRFLOW__CORE__LOAD_EXAMPLES"] = "True"
        for command in ("db migrate", "dags reserialize"):
            _run(self.side, [self.side.airflow, *command.split()], capture_output=True, check=True)
        return self.side

    def ask(self, job, paths):
        kept = self.folder / f"airflow-{job}.json"
        known = json.loads(kept.read_text()) if kept.exists() else {}
        if missing := [path for path in paths if path not in known]:
            known |= inspect(self._prepared, job, missing, kept.with_suffix(".draft"))
            kept.write_text(json.dumps(known, indent=1))
        return {path: known[path] for path in paths}


def lend_packages(peer, folder):
    """Let the examples import the same things on both sides, Airflow itself excepted."""
    ours = {_project(path) for path in Path(sysconfig.get_path("purelib")).iterdir()}
    (folder / "airflow/providers").mkdir(parents=True)
    for path in peer.packages.iterdir():
        if "airflow" not in path.name and _project(path) not in ours:
            (folder / path.name).symlink_to(path)
    for name in ("airflow/example_dags", "airflow/providers/common"):
        (folder / name).symlink_to(peer.packages / name)
    if not peer.has("kubernetes"):
        (folder / "kubernetes.py").write_text("raise ImportError('Airflow does not have it.')")
    return folder


def _project(path):
    return path.name.partition("-")[0].lower(), path.suffix


def our_side(home, packages, paths=()):
    side = Deployment(home)
    side.env |= {
        "PYTHONPATH": str(packages),
        "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "True",
    }
    for number, folder in enumerate({Path(path).parent for path in paths}):
        (copy := home / "dags" / str(number)).mkdir()
        for path in folder.iterdir():
            if str(path) in paths or path.name == "sql" or path.suffix == ".ini":
                (copy / path.name).symlink_to(path)
    assert side.store
    return closing(side)


def through_the_scheduler(side, dags_by_file):
    dag_ids = [dag_id for dags in dags_by_file.values() for dag_id in dags]
    side.start()
    wait_for(
        lambda: {*dag_ids} <= {i for (i,) in side.query("SELECT dag_id FROM dag")}, "parsing", 300
    )
    for dag_id in dag_ids:
        with suppress(UserError):  # It shows as a run that did not start.
            trigger(side.store, TriggerRun(dag_id, "compared", DATE), by="test")
    # As in `dag.test()`, which these runs are compared with. LatestOnlyOperator looks at it.
    side.query(
        "UPDATE dag_run SET external_trigger = false WHERE dag_hash IN (SELECT dag_hash"
        " FROM dag_version WHERE spec NOT LIKE :era)",
        era='%"era":3%',
    )
    with side.store.writing() as db:  # No catching up.
        db.execute(update(dag).values(last_interval_start=utcnow(), last_interval_end=utcnow()))
    side.cli("dags", "unpause", ".", "--treat-dag-id-as-regex", "-y")
    active = "SELECT 1 FROM dag_run WHERE run_id = 'compared' AND state IN ('queued', 'running')"
    wait_for(lambda: not side.query(active), "the runs to end", timeout=300)
    return {path: {i: _outcome(side, i) for i in dags} for path, dags in dags_by_file.items()}


def _outcome(side, dag_id):
    where = "WHERE dag_id = :d AND run_id = 'compared'"
    rows = side.query(f"SELECT 'the run', -1, state FROM dag_run {where}", d=dag_id)
    rows += side.query(f"SELECT task_id, map_index, state FROM task_instance {where}", d=dag_id)
    states = {name if index < 0 else f"{name}[{index}]": state for name, index, state in rows}
    return states or NOT_STARTED


def differences(theirs, ours):
    """Return one line for each file that differs."""
    return {
        Path(path).stem: _first_difference(expected, ours[path])
        for path, expected in theirs.items()
        if expected != ours[path]
    }


def _first_difference(theirs, ours):
    if not (isinstance(theirs, dict) and isinstance(ours, dict)):
        return ours if isinstance(theirs, dict) else f"Airflow has {theirs}, and we have {ours}"
    key = next(key for key in {**theirs, **ours} if theirs.get(key) != ours.get(key))
    return f"{key}: {_first_difference(theirs.get(key), ours.get(key))}"


def compare(airflow, scratch, folder):
    """Yield each stage's name, how many files it covers, and those that differ."""
    peer = Peer(airflow, folder, scratch)
    if peer.has("airflow.operators.subdag") and not peer.has("virtualenv"):
        sys.exit("Airflow 2 leaves tasks out of five examples unless it can import virtualenv.")
    packages = lend_packages(peer, scratch / "packages")
    with closing(peer.side), our_side(scratch / "structure", packages) as side:
        loaded = {p: d for p, d in peer.ask("structure", peer.files).items() if isinstance(d, dict)}
        ours = inspect(side, "structure", loaded, folder / "structure.json")
        yield "structure", len(loaded), differences(loaded, ours)
        same = [path for path in loaded if loaded[path] and loaded[path] == ours[path]]
        ended = peer.ask("outcomes", [path for path in same if Path(path).stem not in LEFT_OUT])
    with our_side(scratch / "test", packages, ended) as side:
        side.cli("dags", "reserialize")
        ours = inspect(side, "outcomes", ended, folder / "outcomes.json")
    yield "dag.test()", len(ended), differences(ended, ours)
    with our_side(scratch / "scheduler", packages, ended) as side:
        yield "scheduler", len(ended), differences(ended, through_the_scheduler(side, ended))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("airflow", type=Path, help="the `airflow` program of the installation")
    parser.add_argument("--keep", type=Path, help="keep the answers and logs here, and reuse them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="examples-") as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(exist_ok=True)
        for stage, count, found in compare(options.airflow.absolute(), Path(scratch), folder):
            print(f"{stage}: {count - len(found)} of {count} files are the same", flush=True)
            for name, difference in found.items():
                print(f"    {name}: {difference}", flush=True)


if __name__ == "__main__":
    sys.exit(main())
