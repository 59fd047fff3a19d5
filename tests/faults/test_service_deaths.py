"""Promise 3: any process may be killed, and every run still reaches its right end."""

import os
import signal

import psutil
import pytest

from tests.support.deployment import Deployment
from tests.support.waiting import wait_for

PIPELINE = """
with DAG("pipeline", **ONCE):
    @task(on_success_callback=lambda context: note("callback"))
    def first():
        hold("first")
        return Variable.get("absent", "value")

    @task
    def second(value):
        note("second", value)

    second(first())
"""


def start_pipeline(deployment):
    deployment.add_dag("pipeline", PIPELINE)
    scheduler = deployment.start()
    task = psutil.Process(int(*deployment.wait_for_notes("first")))
    template = task.parent()
    return {
        "scheduler": psutil.Process(scheduler.pid),
        "template": template,
        "supervisor": template.parent(),
        "task": task,
    }


def assert_each_step_happened_once(deployment):
    assert deployment.wait_for_runs("pipeline") == ["success"]
    assert deployment.task_states("pipeline") == {"first": "success 1", "second": "success 1"}
    wait_for(lambda: not deployment.query("SELECT 1 FROM pending_callback"))
    assert [len(deployment.notes(name)) for name in ("first", "callback")] == [1, 1]
    assert deployment.notes("second") == ["value"]


@pytest.mark.parametrize(
    "victims", ["scheduler", "supervisor", "template", "scheduler supervisor template"]
)
def test_a_running_task_outlives(deployment, victims):
    processes = start_pipeline(deployment)
    for name in victims.split():
        processes[name].kill()
    if "scheduler" in victims:
        deployment.start()
    if "supervisor" in victims:
        wait_for(lambda: "Taking over" in (deployment.home / "services.out").read_text())
    deployment.release("first")
    assert_each_step_happened_once(deployment)


def test_a_result_waits_on_disk_while_nothing_else_runs(deployment):
    processes = start_pipeline(deployment)
    for name in ("scheduler", "supervisor", "template"):
        processes[name].kill()
    deployment.release("first")
    wait_for(lambda: not deployment.processes())
    deployment.start()
    assert_each_step_happened_once(deployment)


def test_a_task_that_died_with_everything_else_is_a_failed_try(deployment):
    start_pipeline(deployment)
    for process in deployment.processes():
        process.suspend()
    for process in deployment.processes():
        process.kill()
    deployment.start()
    assert deployment.wait_for_runs("pipeline") == ["failed"]
    assert deployment.task_states("pipeline") == {
        "first": "failed 1",
        "second": "upstream_failed 0",
    }


def test_a_frozen_supervisor_is_replaced(deployment):
    deployment.env["AIRFLOW__SCHEDULER__SCHEDULER_ZOMBIE_TASK_THRESHOLD"] = "5"
    start_pipeline(deployment)["supervisor"].suspend()
    wait_for(lambda: "Taking over" in (deployment.home / "services.out").read_text())
    deployment.release("first")
    assert_each_step_happened_once(deployment)


def test_sigterm_stops_the_scheduler_and_the_running_task_is_still_recorded(deployment):
    scheduler = start_pipeline(deployment)["scheduler"]
    scheduler.terminate()
    assert os.waitpid(scheduler.pid, 0)[1] == 0
    deployment.release("first")
    wait_for(lambda: not deployment.processes())
    assert deployment.task_states("pipeline") == {"first": "success 1", "second": "None 0"}


def test_sigterm_to_every_process_as_systemd_sends_it_records_a_failed_try(deployment):
    start_pipeline(deployment)
    for process in deployment.processes():
        process.send_signal(signal.SIGTERM)
    wait_for(lambda: not deployment.processes())
    assert deployment.task_states("pipeline")["first"] == "failed 1"


def test_the_runs_of_a_killed_backfill_are_finished_by_a_scheduler(deployment):
    deployment.env["AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION"] = "True"
    deployment.add_dag("pipeline", PIPELINE)
    backfill = deployment.start("dags", "backfill", "pipeline", "-s", "20240101", "-e", "20240101")
    deployment.wait_for_notes("first")
    backfill.kill()
    deployment.start()
    deployment.release("first")
    assert_each_step_happened_once(deployment)


def test_a_database_restart_costs_no_task(tmp_path, postgres):
    deployment = Deployment(tmp_path / "home", postgres.new_database())
    try:
        start_pipeline(deployment)
        deployment.store.close()
        postgres.stop()
        try:
            deployment.release("first")
            wait_for(lambda: "not available" in (deployment.home / "services.out").read_text())
        finally:
            postgres.start()
        assert_each_step_happened_once(deployment)
    finally:
        deployment.close()


def test_a_scheduler_that_stops_during_an_outage_leaves_no_process(tmp_path, postgres):
    deployment = Deployment(tmp_path / "home", postgres.new_database())
    try:
        scheduler = start_pipeline(deployment)["scheduler"]
        deployment.release("first")
        assert_each_step_happened_once(deployment)
        deployment.store.close()
        postgres.stop()
        try:
            scheduler.terminate()
            wait_for(lambda: not deployment.processes(), "every process to end")
        finally:
            postgres.start()
    finally:
        deployment.close()
