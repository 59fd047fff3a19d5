from airflow_lite.core.requests import PullXComs
from airflow_lite.core.spec import Length
from airflow_lite.store import xcoms
from tests.support.simulation import dag, task

OVER_SOURCE = Length("output", task_id="source")


def rerun_with(sim, length):
    sim.clear()
    sim.settle()
    return sim.end("source", output_length=length)


def test_a_cleared_source_may_give_fewer_more_or_no_inputs(sim):
    sim.define(
        dag(task("source", "each"), task("each", "last", expansion=OVER_SOURCE), task("last"))
    )
    sim.trigger()
    for length, last in ((2, "success"), (1, "success"), (0, "skipped"), (3, "success")):
        assert rerun_with(sim, length) == [f"each[{index}]" for index in range(length)]
        sim.succeed_with_everything()
        assert (sim.states()["last"], sim.run_states()) == (last, ["success"])


def test_the_results_of_instances_that_a_shorter_input_removes_are_gone(sim):
    sim.define(dag(task("source", "each"), task("each", expansion=OVER_SOURCE)))
    run = sim.trigger()
    for length in (2, 1):
        for name in rerun_with(sim, length):
            sim.end(name, xcoms={"return_value": "1"})
    with sim.store.reading() as db:
        assert [found.map_index for found in xcoms.pull(db, PullXComs("dag", run.run_id))] == [0]


def test_clearing_one_index_of_a_group_reruns_only_that_index(sim):
    group = {"expansion": Length("literal", 2), "mapped_group": "g"}
    sim.define(dag(task("a", "b", **group), task("b", **group)))
    sim.trigger()
    sim.succeed_with_everything()
    sim.clear("a", map_indexes=[1], downstream=True)
    assert sim.settle() == ["a[1]"]
    assert sim.end("a[1]") == ["b[1]"]


def test_a_task_that_a_branch_ruled_out_is_skipped_again_after_a_clear(sim):
    sim.define(dag(task("pick", "left", "right"), task("left"), task("right")))
    sim.trigger()
    sim.settle()
    sim.end("pick", skips=("right",))
    sim.end("left")
    sim.clear("right")
    assert sim.settle() == []
    sim.clear()
    sim.settle()
    assert sim.end("pick", skips=("left",)) == ["right"]


def test_a_product_past_the_limit_fails_at_once_and_says_why(sim):
    huge = Length("product", of=(Length("literal", 1000),) * 2)
    sim.define(dag(task("each", expansion=huge)))
    sim.trigger()
    assert sim.settle() == []
    assert sim.states() == {"each": "failed"}
    assert "1000000" in sim.reasons("each")["upstream"]
