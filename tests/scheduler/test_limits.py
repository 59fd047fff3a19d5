"""Promise 5: limits are never exceeded, and no usable slot stays idle."""

import pytest

from airflow_lite.core.spec import Length
from tests.support.simulation import dag, daily, task


def start(sim, *specs):
    for spec in specs:
        sim.define(spec)
        sim.trigger(spec.dag_id)
    return sim.settle()


def test_a_full_pool_with_a_backlog_starves_no_other_dag(sim):
    sim.set_pool("narrow", 1)
    crowd = [task(f"t{number}", pool="narrow", priority_weight=9) for number in range(500)]
    assert start(sim, dag(*crowd), dag(task("other"), dag_id="other")) == ["other", "t0"]
    assert "0 are free" in sim.reasons("t1")["limit"]


def test_slots_are_saved_up_for_a_task_that_needs_several(sim):
    sim.set_pool("p", 2)
    tasks = [task(name, pool="p", priority_weight=weight) for name, weight in (("a", 3), ("c", 1))]
    assert start(sim, dag(*tasks, task("big", pool="p", pool_slots=2, priority_weight=2))) == ["a"]
    assert sim.end("a") == ["big"]


def test_a_task_that_can_never_fit_blocks_no_one(sim):
    sim.set_pool("p", 1)
    assert start(
        sim, dag(task("big", pool="p", pool_slots=2, priority_weight=9), task("a", pool="p"))
    ) == ["a"]
    assert "has only 1" in sim.reasons("big")["pool"]


def test_a_task_waits_until_its_pool_is_made(sim):
    assert start(sim, dag(task("a", pool="defualt_pool"))) == []
    assert "Did you mean 'default_pool'?" in sim.reasons("a")["pool"]
    sim.set_pool("defualt_pool", -1)
    assert sim.settle() == ["a"]


def test_a_marked_task_holds_its_slot_until_its_process_is_gone(sim):
    sim.set_pool("p", 1)
    start(sim, dag(task("a", pool="p"), task("b", pool="p")))
    sim.mark("success", "a")
    assert sim.settle() == ["a"]
    assert sim.end("a", "error") == ["b"]


def test_a_limit_on_one_task_leaves_room_for_the_others(sim):
    sim.define(dag(task("a", max_active_tis_per_dag=1), task("b"), **daily(3)))
    assert sim.settle() == ["a", "b", "b", "b"]


def test_limits_hold_across_a_restart_of_the_scheduler(sim):
    assert start(sim, dag(task("a"), task("b"), max_active_tasks=1)) == ["a"]
    sim.restart_scheduler()
    assert sim.settle() == ["a"]


@pytest.mark.slow
def test_a_hundred_thousand_waiting_instances_starve_no_other_dag(sim):
    sim.set_pool("narrow", 1)
    sim.define(dag(task("each", pool="narrow", expansion=Length("literal", 100_000))))
    sim.trigger()
    assert start(sim, dag(task("other"), dag_id="other")) == ["each[0]", "other"]
    assert sim.end("each[0]") == ["each[1]", "other"]
