import signal
from contextlib import closing
from datetime import timedelta

import psutil
import psycopg
import pytest
from sqlalchemy import text

from airflow_lite.store import jobs
from airflow_lite.store.database import NotLeading, Unavailable
from tests.support.machines import is_running, job_of, leader_pid, supervisor_of
from tests.support.waiting import wait_for

HELD = """
with DAG("held", **ONCE):
    held = task(lambda: hold("held"), task_id="held", retries=1, retry_delay=timedelta(0))()
    held >> task(lambda: note("after"), task_id="after")()
"""


def test_a_standby_takes_over_and_the_dead_leaders_task_runs_on(machines):
    machines.add_dag("held", HELD)
    first, second = machines.add(), machines.add()
    leader = first.start()
    first.wait_for_notes("held")
    standby = second.start()
    job_of(second, jobs.SCHEDULER)
    leader.kill()
    wait_for(lambda: leader_pid(second) == standby.pid, "the takeover")
    first.release("held")
    assert second.wait_for_runs("held") == ["success"]
    assert second.task_states("held") == {"held": "success 1", "after": "success 1"}
    assert (len(machines.notes("held")), len(second.notes("after"))) == (1, 1)


def test_a_leader_frozen_in_a_transaction_blocks_no_takeover_and_writes_nothing(
    server, machines, monkeypatch
):
    monkeypatch.setattr(jobs, "LEADER_LEASE", timedelta(seconds=3.5))
    frozen, other = machines.add(), machines.add()
    leader = jobs.Job.begin(frozen.store, jobs.SCHEDULER)
    standby = jobs.Job.begin(other.store, jobs.SCHEDULER)
    assert leader.try_to_lead()
    with pytest.raises(Unavailable), frozen.store.planning(as_leader=leader.id) as db:
        db.execute(text("UPDATE slot_pool SET slots = 1"))
        wait_for(lambda: standby.beat() or standby.try_to_lead(), "the takeover")
    with pytest.raises(NotLeading), frozen.store.planning(as_leader=leader.id):
        pass
    assert other.query("SELECT slots FROM slot_pool") == [(128,)]


def freeze_in_a_batch(driver, stand_still):
    def rows():
        yield from ([1], [2])
        stand_still()
        yield [3]

    driver.cursor().executemany("UPDATE slot_pool SET slots = %s", rows())


def freeze_in_a_long_result(driver, stand_still):
    gigabyte = "SELECT repeat('x', 10000) FROM generate_series(1, 100000)"
    with closing(driver.cursor().stream(gigabyte)) as rows:
        next(rows)
        stand_still()
        list(rows)


@pytest.mark.parametrize(
    ("freeze", "wait_event"),
    [(freeze_in_a_batch, "ClientRead"), (freeze_in_a_long_result, "ClientWrite")],
)
def test_a_leader_that_postgresql_does_not_call_idle_blocks_no_takeover(
    machines, monkeypatch, freeze, wait_event
):
    monkeypatch.setattr(jobs, "LEADER_LEASE", timedelta(seconds=1))
    frozen, other = machines.add(), machines.add()
    leader = jobs.Job.begin(frozen.store, jobs.SCHEDULER)
    standby = jobs.Job.begin(other.store, jobs.SCHEDULER)
    wait_for(lambda: leader.beat() or leader.try_to_lead())
    busy = "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND wait_event = :event"

    def stand_still():
        wait_for(lambda: other.query(busy, event=wait_event), "the session to wait for its client")
        wait_for(lambda: standby.beat() or standby.try_to_lead(), "the takeover", timeout=20)

    with pytest.raises((psycopg.Error, *Unavailable)), frozen.store.planning(leader.id) as db:
        freeze(db.connection.driver_connection, stand_still)
    assert other.query("SELECT job_id FROM leader") == [(standby.id,)]
    assert other.query("SELECT slots FROM slot_pool") == [(128,)]


@pytest.mark.slow
def test_a_leader_that_wakes_stands_by_and_can_lead_again(server, machines):
    first, second = machines.add(), machines.add()
    leader = first.start()
    supervisor_of(first)
    standby = second.start()
    leader.send_signal(signal.SIGSTOP)
    wait_for(lambda: leader_pid(second) == standby.pid, "the takeover")
    leader.send_signal(signal.SIGCONT)
    wait_for(lambda: "stands by" in (first.home / "services.out").read_text())
    standby.terminate()
    machines.add_dag("held", HELD)
    first.release("held"), second.release("held")
    assert first.wait_for_runs("held") == ["success"]
    assert leader_pid(first) == leader.pid


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_the_task_of_a_silent_machine_is_dead_before_it_is_tried_again(on_celery, blow):
    on_celery.settings["scheduler__scheduler_zombie_task_threshold"] = 5
    on_celery.add_dag("held", HELD)
    center, lost, spare = on_celery.add(), on_celery.add(), on_celery.add()
    center.start()
    worker = lost.start("celery", "worker")
    [pid] = lost.wait_for_notes("held")
    supervisor = supervisor_of(lost)
    worker.send_signal(blow)
    supervisor.send_signal(blow)
    spare.start("celery", "worker")
    wait_for(lambda: center.task_states("held")["held"] != "running 1")
    assert not is_running(pid)
    spare.release("held")
    if blow == signal.SIGSTOP:
        spare.wait_for_notes("held")
        supervisor.resume()  # What it now reports of the first try must not count.
        wait_for(lambda: "had not reached the database" in lost.log_of("held", "held"))
        psutil.Process(worker.pid).resume()
    assert center.wait_for_runs("held") == ["success"]
    assert center.task_states("held")["held"] == "success 2"


def test_a_successor_on_the_same_machine_keeps_the_task_beyond_the_old_lease(on_celery):
    on_celery.settings["scheduler__scheduler_zombie_task_threshold"] = 5
    on_celery.add_dag("held", HELD)
    center, machine = on_celery.add(), on_celery.add()
    center.start()
    machine.start("celery", "worker")
    machine.wait_for_notes("held")
    first = job_of(machine, jobs.SUPERVISOR)
    psutil.Process(first.pid).kill()
    has_expired = "SELECT 1 FROM job WHERE id = :id AND machine IS NULL"
    wait_for(lambda: center.query(has_expired, id=first.id), "the old lease to run out")
    machine.release("held")
    assert center.wait_for_runs("held") == ["success"]
    assert center.task_states("held")["held"] == "success 1"


def test_dags_test_keeps_its_jobs_alive_while_a_task_runs_in_its_process(machines):
    machines.add_dag("held", HELD)
    machine = machines.add()
    command = machine.start("dags", "test", "held")
    machine.wait_for_notes("held")
    oldest_beat = "SELECT min(latest_heartbeat) FROM job WHERE state = 'running'"
    [(then,)] = machine.query("SELECT max(latest_heartbeat) FROM job")
    wait_for(lambda: machine.query(oldest_beat)[0][0] > then, "every job to beat again")
    machine.release("held")
    assert command.wait(60) == 0
