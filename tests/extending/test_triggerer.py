import os
import signal

import pytest

from tests.support.waiting import wait_for

TRIGGERS = """
import asyncio, os, sys, time
from pathlib import Path
from airflow.models import BaseOperator, Variable
from airflow.triggers.base import BaseTrigger, TriggerEvent

HOME = Path(os.environ["AIRFLOW_HOME"])

def note(name, value=""):
    with open(HOME / f"{name}.notes", "a") as file:
        print(value, file=file)

class Scripted(BaseTrigger):
    def __init__(self, how):
        self.how = how

    def serialize(self):
        return "scripted.Scripted", {"how": self.how}

    async def run(self):
        note(self.how, os.getpid())
        self.log.info("The trigger says %s", Variable.get("password", "nothing"))
        match self.how:
            case "raise":
                raise ValueError("on purpose")
            case "exit":
                sys.exit(3)
            case "crash":
                os._exit(3)
            case "block":
                time.sleep(600)
            case "silent":
                return
        while not (HOME / "wait.released").exists():
            await asyncio.sleep(0.02)
        yield TriggerEvent({"task": self.task_instance.task_id})

    async def on_kill(self):
        note("ended", "on_kill")

    async def cleanup(self):
        note("ended", "cleanup")

class Waits(BaseOperator):
    def execute(self, context):
        timeout = 0.5 if self.task_id == "time_out" else None
        trigger = Scripted(self.task_id)
        self.defer(trigger=trigger, method_name="resume", kwargs={"n": 1}, timeout=timeout)

    def resume(self, context, event, n):
        note("resumed", [event, n])
"""


@pytest.fixture
def deferring(deployment):
    def add(*task_ids):
        deployment.write("plugins/scripted.py", TRIGGERS)
        tasks = f"[Waits(task_id=name, dag=dag) for name in {task_ids}]"
        deployment.add_dag(
            "waits", f"from scripted import Waits\ndag = DAG('waits', **ONCE)\n{tasks}"
        )
        return deployment

    return add


def test_a_wait_holds_no_slot_and_outlives_its_triggerer(deferring):
    deployment = deferring("wait")
    deployment.env["AIRFLOW_VAR_PASSWORD"] = "hunter2"
    deployment.start()
    [pid] = deployment.wait_for_notes("wait")
    assert deployment.query("SELECT state, token FROM task_instance") == [("deferred", None)]
    os.kill(int(pid), signal.SIGKILL)
    deployment.wait_for_notes("wait", 2)
    deployment.release("wait")
    assert deployment.wait_for_runs("waits") == ["success"]
    assert deployment.task_states("waits") == {"wait": "success 1"}
    assert deployment.notes("resumed") == ["[{'task': 'wait'}, 1]"]
    assert "The trigger says ***" in deployment.log_of("waits", "wait")


@pytest.mark.parametrize(
    "faults",
    [
        {"raise": "on purpose", "exit": "SystemExit", "silent": "without", "time_out": "Timeout"},
        {"block": "blocked its event loop"},
        {"crash": "crashed"},
    ],
    ids="-".join,
)
def test_a_faulty_trigger_fails_only_its_task(deferring, faults):
    deployment = deferring("wait", *faults)
    deployment.env["AIRFLOW__TRIGGERER__BLOCKED_TRIGGER_TIMEOUT"] = "2"
    deployment.start()
    failed = "SELECT task_id, error FROM task_instance WHERE state = 'failed'"
    wait_for(lambda: len(deployment.query(failed)) == len(faults), "the faulty tasks to fail")
    deployment.release("wait")
    deployment.wait_for_runs("waits")
    assert deployment.task_states("waits")["wait"] == "success 1"
    for task_id, error in deployment.query(failed):
        assert faults[task_id] in error


def test_a_triggerer_of_its_own_is_used_and_a_clear_stops_the_trigger(deferring):
    deployment = deferring("wait")
    triggerer = deployment.start("triggerer")
    jobs = "SELECT state FROM job WHERE job_type = 'TriggererJob'"
    wait_for(lambda: deployment.query(jobs), "the triggerer to start")
    deployment.start()
    deployment.wait_for_notes("wait")
    deployment.cli("tasks", "clear", "waits", "--yes")
    assert deployment.wait_for_notes("ended", 2) == ["on_kill", "cleanup"]
    deployment.wait_for_notes("wait", 2)
    assert deployment.query(jobs) == [("running",)]
    triggerer.terminate()
    assert triggerer.wait() == 0
    deployment.release("wait")
    assert deployment.wait_for_runs("waits") == ["success"]
