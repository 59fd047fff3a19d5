"""Promises 1 and 2: a launch starts at most once, and a result is never lost or overwritten."""

import pytest

from airflow_lite.core.launch import Outcome
from airflow_lite.core.states import TaskState
from airflow_lite.store import results
from airflow_lite.store.database import NotLeading
from tests.support.simulation import dag, task


@pytest.fixture(autouse=True)
def one_run(sim):
    sim.define(dag(task("a", "b", retries=1), task("b")))
    sim.trigger()


def test_a_ticket_is_claimed_once(sim):
    sim.plan()
    assert [len(sim.claim(sim.tickets)) for _ in range(2)] == [1, 0]


def test_the_ticket_of_a_dead_scheduler_is_void_and_costs_no_try(sim):
    sim.plan()
    old, sim.tickets = sim.tickets, []
    sim.restart_scheduler()
    sim.plan()
    assert sim.claim(old) == []
    assert sim.settle() == ["a"]
    assert sim.tries("a") == ["1 running"]


def test_a_ticket_that_no_one_takes_is_handed_out_again(sim):
    sim.plan()
    sim.tickets.clear()
    assert sim.settle(seconds=599) == []
    assert sim.settle(seconds=2) == ["a"]


def test_a_result_that_comes_twice_is_stored_once(sim):
    sim.settle()
    [token] = sim.running
    sim.end("a")
    with sim.store.writing() as db:
        assert (
            results.record(db, {token: Outcome(TaskState.FAILED, sim.now)}, sim.store.cipher) == {}
        )
    assert sim.tries("a") == ["1 success"]


def test_a_cleared_task_starts_again_only_when_its_process_is_gone(sim):
    sim.settle()
    sim.clear("a")
    assert sim.settle() == ["a"]
    assert sim.states()["a"] == "restarting"
    assert sim.end("a", "error") == ["a"]
    assert sim.tries("a") == ["1 failed", "2 running"]


def test_a_mark_is_not_overwritten_by_the_process_that_it_stops(sim):
    sim.settle()
    sim.mark("success", "a")
    sim.end("a", "error")
    assert sim.states() == {"a": "success", "b": "running"}


def test_marking_and_then_clearing_never_gives_two_processes(sim):
    sim.settle()
    sim.mark("failed", "a")
    sim.clear("a")
    assert sim.settle() == ["a"]


def test_every_try_keeps_its_record_across_a_clear(sim):
    sim.settle()
    sim.end("a", "error")
    sim.settle(minutes=5)
    sim.end("a", "error")
    sim.clear(downstream=True)
    sim.succeed_with_everything()
    assert sim.tries("a") == ["1 failed", "2 failed", "3 success"]


def test_a_rescheduled_try_is_one_try_and_holds_no_slot(sim):
    sim.settle()
    assert sim.end("a", "up_for_reschedule", resume_at=sim.now.replace(minute=1)) == []
    assert sim.settle(minutes=1) == ["a"]
    sim.end("a")
    assert sim.tries("a") == ["1 success"]


def test_a_scheduler_that_was_replaced_can_write_nothing(sim):
    deposed = sim.planner
    sim.restart_scheduler()
    with pytest.raises(NotLeading):
        deposed.step()
