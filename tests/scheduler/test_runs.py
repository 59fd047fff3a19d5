"""Which runs exist, and how they end."""

from datetime import timedelta

import pytest
from sqlalchemy import text

from airflow_lite.core.errors import Conflict, UserError
from airflow_lite.core.schedules import Cron, Intervals, Window
from airflow_lite.operations import dags
from airflow_lite.operations.backfill import Backfill, backfill, slots_between
from airflow_lite.operations.run_task import Ignore, run_for_date, run_task
from tests.support.simulation import START, dag, daily, day, task


def days(sim):
    return [run.execution_date.day for run in sim.runs()]


def fill(sim, spec, first, last, **fields):
    slots = slots_between(spec, day(first), day(last), sim.now)
    return backfill(sim.store, Backfill(dag_id="dag", slots=slots, **fields), by="test")


def test_a_run_starts_when_its_interval_ends(sim):
    sim.now = day(2) - timedelta(seconds=1)
    sim.define(dag(task("a"), **daily()))
    assert sim.settle() == []
    assert sim.settle(seconds=1) == ["a"]


def test_manual_and_backfill_runs_count_as_their_interval_and_hide_no_other(sim):
    sim.define(spec := dag(task("a"), **daily(5)))
    sim.trigger(logical_date=day(2))
    fill(sim, spec, 4, 4)
    sim.succeed_with_everything()
    assert days(sim) == [1, 2, 3, 4, 5]
    assert [run.run_type for run in sim.runs()][1::2] == ["manual", "backfill"]


def test_deleted_history_is_not_caught_up_again(sim):
    sim.define(dag(task("a"), **daily(3)))
    sim.succeed_with_everything()
    with sim.store.writing() as db:
        db.execute(text("DELETE FROM dag_run"))
    sim.restart_scheduler()
    assert sim.settle() == []


def test_a_clock_that_jumps_back_repeats_nothing(sim):
    sim.define(dag(task("a"), **daily(catchup=False)))
    sim.succeed_with_everything()
    assert sim.settle(days=-3) == sim.settle(days=3) == []
    assert sim.settle(days=1) == ["a"]


def test_a_change_of_schedule_goes_on_from_the_last_interval(sim):
    sim.define(dag(task("a"), **daily(2)))
    sim.succeed_with_everything()
    sim.define(
        dag(task("a"), schedule=Intervals(Cron("0 0 */2 * *")), window=Window(START, day(6)))
    )
    sim.succeed_with_everything()
    assert days(sim) == [1, 2, 3, 5]


def test_a_run_follows_tasks_that_are_added_and_removed(sim):
    sim.define(dag(task("a", "b"), task("b")))
    sim.trigger()
    sim.settle()
    sim.define(dag(task("a", "c"), task("c")))
    sim.succeed_with_everything()
    assert sim.states() == {"a": "success", "b": "removed", "c": "success"}
    assert sim.run_states() == ["success"]


def test_a_running_task_that_is_removed_keeps_its_result(sim):
    sim.define(dag(task("a"), task("b")))
    sim.trigger()
    sim.settle()
    sim.define(dag(task("b")))
    sim.settle()
    sim.succeed_with_everything()
    assert (sim.tries("a"), sim.run_states()) == (["1 success"], ["success"])


def test_a_later_run_gives_way_to_a_cleared_one_that_it_depends_on(sim):
    sim.define(dag(task("a", depends_on_past=True), max_active_runs=1, **daily(3)))
    sim.settle()
    sim.end("a", "error")
    assert "depends_on_past" in sim.reasons("a")["past"]
    sim.clear(earliest=day(1), latest=day(1))
    sim.succeed_with_everything()
    assert sim.run_states() == ["success"] * 3


def test_a_pause_holds_the_rest_of_a_run(sim):
    sim.define(dag(task("a", "b"), task("b")))
    sim.trigger()
    sim.settle()
    dags.set_paused(sim.store, ["dag"], True, by="test")
    assert sim.end("a") == []
    assert sim.reasons("b") == {"pause": "The DAG is paused."}
    dags.set_paused(sim.store, ["dag"], False, by="test")
    assert sim.settle() == ["b"]


def test_a_run_for_a_future_date_waits_for_it(sim):
    sim.define(dag(task("a")))
    sim.trigger(logical_date=day(11))
    assert sim.settle() == []
    assert sim.settle(days=1) == ["a"]


def test_a_task_whose_parent_is_outside_the_run_fails_it_without_running(sim):
    sim.define(
        dag(task("a", "b", start_date=day(2)), task("b"), has_failure_callback=True, **daily(1))
    )
    assert sim.settle() == []
    assert [callback.reason for callback in sim.callbacks] == ["all_tasks_deadlocked"]


def test_fail_fast_stops_the_other_tasks(sim):
    sim.define(dag(task("a"), task("b", "c"), task("c"), fail_fast=True))
    sim.trigger()
    sim.settle()
    sim.end("a", "error")
    assert sim.states() == {"a": "failed", "b": "failed", "c": "skipped"}


def test_failed_runs_in_a_row_pause_the_dag(sim):
    sim.define(dag(task("a"), max_active_runs=1, max_consecutive_failed_runs=2, **daily()))
    sim.settle()
    assert [sim.end("a", "error") for _ in range(2)] == [["a"], []]


def test_an_sla_miss_is_reported_once_and_only_for_late_tasks(sim):
    sim.now, hour = day(2), timedelta(hours=1)
    sim.define(dag(task("quick", sla=hour), task("slow", sla=hour), **daily(1)))
    sim.settle()
    sim.end("quick")
    sim.settle(hours=2)
    sim.settle(hours=2)
    assert [callback.late_task_ids for callback in sim.callbacks] == [("slow",)]


def test_a_state_reset_by_sql_is_picked_up(sim):
    sim.define(dag(task("a"), task("b")))
    sim.trigger()
    sim.settle()
    sim.end("a", "error")
    with sim.store.writing() as db:
        db.execute(text("UPDATE task_instance SET state = NULL WHERE task_id = 'a'"))
    sim.settle(seconds=31)
    assert sim.settle(seconds=1) == ["a", "b"]


def test_running_one_task_by_hand_does_not_cost_the_interval_its_other_tasks(sim):
    sim.define(dag(task("a", "b"), task("b"), **daily(1)))
    run_task(sim.store, run_for_date(sim.store, "dag", "a", day(1)), "a", -1, Ignore(), by="test")
    sim.succeed_with_everything()
    assert (sim.tries("a"), sim.tries("b")) == (["1 success"], ["1 success"])


def test_one_task_can_be_run_by_hand_for_a_date_before_the_start_date(sim):
    sim.define(dag(task("a"), task("b"), window=Window(START)))
    run_task(sim.store, run_for_date(sim.store, "dag", "a", day(-9)), "a", -1, Ignore(), by="test")
    assert sim.settle() == ["a"]


def test_running_a_task_by_hand_names_what_it_waits_for(sim):
    sim.define(dag(task("a", "b"), task("b")))
    with pytest.raises(UserError, match="a is waiting"):
        run_task(sim.store, sim.trigger(), "b", -1, Ignore(), by="test")


def test_a_backfill_of_chosen_tasks_can_run_backwards(sim):
    sim.define(spec := dag(task("a", "b"), task("b"), max_active_runs=1, **daily()))
    dags.set_paused(sim.store, ["dag"], True, by="test")
    fill(sim, spec, 1, 2, task_ids=["b"], backwards=True)
    assert sim.settle() == ["b"]
    assert sim.run_states() == ["queued", "running"]


def test_marking_a_failure_successful_frees_what_it_blocked(sim):
    sim.define(dag(task("a", "b"), task("b")))
    sim.trigger()
    sim.settle()
    sim.end("a", "error")
    sim.mark("success", "a")
    assert sim.settle() == ["b"]
    assert sim.tries("a") == ["1 failed"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"run_id": "../up"}, "does not match"),
        ({"run_id": "scheduled__x"}, "scheduler makes"),
        ({"logical_date": day(0)}, "before the start_date"),
        ({"conf": {"text": "x" * 2**20}}, "1 MiB"),
    ],
)
def test_a_bad_trigger_makes_no_run(sim, fields, message):
    sim.define(dag(task("a"), **daily()))
    with pytest.raises(UserError, match=message):
        sim.trigger(**fields)
    assert sim.runs() == []


def test_a_run_id_is_used_once(sim):
    sim.define(dag(task("a")))
    sim.trigger(run_id="mine", logical_date=day(1))
    with pytest.raises(Conflict):
        sim.trigger(run_id="mine", logical_date=day(2))


def test_a_dag_that_makes_a_step_fail_stops_no_other_and_returns_when_mended(sim):
    for spec in (dag(task("a"), dagrun_timeout=timedelta.max), dag(task("b"), dag_id="other")):
        sim.define(spec)
        sim.trigger(spec.dag_id)
    assert sim.settle() == ["b"]
    sim.define(dag(task("a")))
    assert sim.settle(minutes=2) == ["a", "b"]
