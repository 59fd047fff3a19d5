"""Runs inside the system under test, and uses only what both sides offer: DagBag and dag.test().

Usage: python inspect_dags.py structure|outcomes OUTPUT FILE...
"""

import faulthandler
import json
import os
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path

DATE = datetime(2026, 6, 1, tzinfo=UTC)  # A Monday: one example sleeps for an hour at weekends.
LONGEST_RUN_SECONDS = 180
NOT_STARTED = "no run"


def load(path):
    import airflow

    if airflow.__version__.startswith("2."):
        from airflow.models.dagbag import DagBag

        return DagBag(path, include_examples=False, safe_mode=False)
    from airflow.dag_processing.dagbag import DagBag

    return DagBag(path, safe_mode=False)


def dags_in(bag, path):
    return [dag for dag in bag.dags.values() if os.path.samefile(dag.fileloc, path)]


def text(member):
    return getattr(member, "value", member)


def structure(path):
    """Return each task's trigger rule and edges by DAG, or the error that the file raises."""
    bag = load(path)
    if bag.import_errors:
        return str(next(iter(bag.import_errors.values()))).strip().splitlines()[-1]
    return {
        dag.dag_id: {
            task.task_id: [text(task.trigger_rule), *sorted(task.downstream_task_ids)]
            for task in dag.tasks
        }
        for dag in dags_in(bag, path)
    }


def outcomes(path):
    dags = [dag for dag in dags_in(load(path), path) if not getattr(dag, "parent_dag", None)]
    return {dag.dag_id: outcome(dag) for dag in dags}


def outcome(dag):
    faulthandler.dump_traceback_later(LONGEST_RUN_SECONDS, exit=True)
    try:
        run = dag.test(DATE) if hasattr(dag, "schedule_interval") else dag.test(logical_date=DATE)
    except Exception:  # One example has a param that the trigger must give.
        traceback.print_exc()
        return NOT_STARTED
    states = {"the run": text(run.state)}
    for each in run.get_task_instances():
        name = each.task_id if each.map_index < 0 else f"{each.task_id}[{each.map_index}]"
        states[name] = text(each.state)
    return states


if __name__ == "__main__":
    job, output, *paths = sys.argv[1:]
    found = {}
    for path in paths:
        Path(output).write_text(json.dumps(found | {path: "it did not end"}))
        found[path] = {"structure": structure, "outcomes": outcomes}[job](path)
        Path(output).write_text(json.dumps(found, indent=1))
