"""What marking a run does to its teardowns, and where a clear goes from a marker."""

import pytest

from airflow_lite.core.spec import DagLink
from airflow_lite.core.states import RunState
from airflow_lite.operations.mark import mark_run
from tests.support.simulation import dag, daily, day, task


@pytest.fixture
def cluster(sim):
    sim.define(
        dag(
            task("create", "work", "delete", is_setup=True),
            task("work", "report", setups=("create",)),
            task("report", "delete", setups=("create",)),
            task("delete", is_teardown=True, trigger_rule="all_done_setup_success"),
        )
    )
    sim.trigger()
    assert sim.settle() == ["create"]
    return sim


def mark(sim, state):
    mark_run(sim.store, "dag", sim.runs()[0].run_id, RunState(state), by="test")
    for token in list(sim.running):  # The supervisor stops them.
        sim.report(token, "error")
    return sim.settle()


@pytest.mark.parametrize("state", ["failed", "success"])
def test_a_marked_run_tears_down_what_it_set_up_and_ends_as_marked(cluster, state):
    cluster.end("create")
    assert mark(cluster, state) == ["delete"]
    assert cluster.run_states() == ["running"]
    cluster.end("delete")
    assert cluster.run_states() == [state]


@pytest.mark.parametrize("state", ["failed", "success"])
def test_a_run_that_has_set_up_nothing_ends_at_once(cluster, state):
    assert mark(cluster, state) == []
    assert cluster.run_states() == [state]


def test_a_second_mark_stops_the_teardowns_too(cluster):
    cluster.end("create")
    mark(cluster, "failed")
    assert mark(cluster, "failed") == []
    assert cluster.run_states() == ["failed"]


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_clear_lets_a_run_that_was_marked_failed_succeed(cluster, has_ended):
    cluster.end("create")
    mark(cluster, "failed")
    if has_ended:
        cluster.end("delete")
    cluster.clear("work", "report")
    cluster.succeed_with_everything()
    assert cluster.run_states() == ["success"]


@pytest.mark.parametrize("template", ["{{ data_interval_end }}", "{{ macros.ds_add(ds, 1) }}"])
def test_a_marker_may_name_its_date_as_other_templates_do(sim, template):
    sim.define(dag(task("a", link=DagLink("marker", "other", "b", template)), **daily(1)))
    sim.define(dag(task("b"), dag_id="other", **daily(3)))
    sim.succeed_with_everything()
    reached = sim.select("a", recursive=True)[1:]
    assert [each.run_id for each in reached] == [f"scheduled__{day(2).isoformat()}"]
