"""Clear, mark, run, trigger, backfill, pause and delete."""

import re

import pytest

from airflow_lite.core.spec import GroupSpec, ParamSpec
from airflow_lite.operations import dags
from tests.support.simulation import dag, daily, task
from tests.web.visiting import hidden_value, words

B = "dag_run_id=r&task_id=b"


def previewed(visitor, address):
    return re.findall(r'<tr>\s*<td class="wide">([\w.]+)', visitor.get(address).text)


@pytest.mark.parametrize(
    ("options", "touched"),
    [
        ("", ["b", "c"]),
        ("&chosen=1", ["b"]),
        ("&chosen=1&upstream=1", ["a", "b"]),
        ("&chosen=1&upstream=1&downstream=1&failed=1", ["b", "c"]),
    ],
)
def test_clear_touches_what_its_preview_lists(site, admin, failed_run, options, touched):
    address = f"/dags/dag/clear?{B}{options}"
    assert previewed(admin, address) == touched
    assert None not in site.sim.states().values()
    admin.confirm(address)
    assert [name for name, state in site.sim.states().items() if state is None] == touched
    assert "Admin clear dag r" in admin.read("/log/list/", event="clear")


def test_past_and_future_reach_other_runs(site, admin):
    site.sim.define(dag(task("t"), **daily(4)))
    site.sim.succeed_with_everything()
    address = f"/dags/dag/clear?task_id=t&chosen=1&dag_run_id={site.sim.runs()[1].run_id}"
    counts = [len(previewed(admin, address + more)) for more in ("", "&past=1", "&future=1")]
    assert counts == [1, 2, 3]


def test_a_preview_that_has_gone_stale_is_shown_again(site, admin, failed_run):
    address = "/dags/dag/clear?dag_run_id=r&chosen=1&failed=1"
    digest = hidden_value(admin.get(address), "previewed")
    site.sim.mark("failed", "a")
    answer = admin.post(address, previewed=digest)
    assert (answer.status_code, site.sim.states()["b"]) == (409, "failed")
    assert "3 task instances" in words(answer)


def test_marking_success_says_which_blocked_tasks_it_frees(site, admin, failed_run):
    address = f"/dags/dag/mark?{B}&state=success"
    assert "b r failed success c r upstream failed cleared" in admin.read(address)
    admin.confirm(address)
    assert site.sim.settle() == ["c"]


def test_a_group_is_cleared_and_marked_as_a_whole(site, admin):
    members = (task("g.a", group_id="g"), task("g.h.b", group_id="g.h"))
    groups = (
        GroupSpec(group_id="g", label="g"),
        GroupSpec(group_id="g.h", label="h", parent_id="g"),
    )
    site.sim.define(dag(*members, task("other"), groups=groups))
    site.sim.trigger(run_id="r")
    site.sim.succeed_with_everything()
    admin.confirm("/dags/dag/mark?dag_run_id=r&task_id=g&state=failed")
    admin.confirm("/dags/dag/clear?dag_run_id=r&task_id=g.h")
    assert site.sim.states() == {"g.a": "failed", "g.h.b": None, "other": "success"}


def test_run_says_what_stands_in_the_way_unless_it_is_ignored(site, admin, failed_run):
    blocked, done = (f"/dags/dag/run?dag_run_id=r&task_id={name}" for name in "ca")
    assert "b is failed" in words(admin.post(blocked, chosen=1))
    assert "succeeded already" in words(admin.post(done, chosen=1, ignore_task_deps=1))
    admin.submit(blocked, chosen=1, ignore_task_deps=1)
    admin.submit(done, chosen=1, ignore_task_state=1)
    assert site.sim.settle() == ["a", "c"]


def test_ticked_runs_and_instances_are_acted_on_together(site, admin):
    site.sim.define(dag(task("t"), **daily(3)))
    site.sim.succeed_with_everything()
    first, second, third = (run.id for run in site.sim.runs())
    admin.confirm(f"/dagrun/action?action=failed&id={first}&id={second}")
    admin.confirm(f"/dagrun/action?action=clear&id={third}")
    assert site.sim.run_states() == ["failed", "failed", "queued"]
    ticked = "&".join(f"id={each.id}" for each in site.sim.instances()[1:])
    admin.confirm(f"/taskinstance/action?action=skipped&{ticked}")
    assert [each.state for each in site.sim.instances()] == [None, "skipped", "skipped"]


@pytest.fixture
def with_params(site):
    params = {
        "size": ParamSpec(1, schema={"type": "integer", "minimum": 1}),
        "region": ParamSpec("eu", schema={"enum": ["eu", 2]}),
        "parts": ParamSpec([], schema={"type": "array", "items": {"enum": ["x", "y", "z"]}}),
        "dry": ParamSpec(True),
        "since": ParamSpec(None, schema={"type": ["null", "string"], "format": "date"}),
        "db": ParamSpec({"password": "kept"}),
        "token": ParamSpec("default"),
        "name": ParamSpec(has_default=False, schema={"type": "string"}),
    }
    site.sim.define(dag(task("t"), params=params))
    sent = {"size": "5", "region": "1", "parts": ["0", "2"], "name": "007"}
    sent |= {"db": '{"password": "***", "port": 1}'}
    return {"has_params": 1} | {f"param.{name}": text for name, text in sent.items()}


def test_the_trigger_form_gives_params_their_types(site, admin, with_params):
    answer = admin.submit("/dags/dag/trigger", **with_params, conf='{"more": 1}', run_id="mine")
    assert answer.location == "/dags/dag/grid?dag_run_id=mine"
    assert site.sim.runs()[0].conf == {
        "size": 5,
        "region": 2,
        "parts": ["x", "z"],
        "dry": False,
        "since": None,
        "db": {"password": "kept", "port": 1},
        "name": "007",
        "more": 1,
    }


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"param.size": "0"}, "The param 'size' is not valid"),
        ({"param.size": "nan"}, "The param 'size' is not valid"),
        ({"param.name": ""}, "The param 'name' has no default"),
        ({"conf": "[1]"}, "The conf must be a JSON object"),
        ({"conf": '{"a": NaN}'}, "The conf is not valid JSON"),
        ({"logical_date": "soon"}, "'soon' is not a date"),
    ],
)
def test_a_refused_trigger_keeps_what_was_typed(site, admin, with_params, change, error):
    answer = admin.post("/dags/dag/trigger", **with_params | change, run_id="typed")
    assert error in words(answer)
    assert 'value="typed"' in answer.text
    assert site.sim.runs() == []


def test_a_backfill_is_counted_first_and_can_be_of_chosen_tasks(site, admin):
    site.sim.define(dag(task("a", "b"), task("b"), **daily()))
    dags.set_paused(site.store, ["dag"], True, by="test")
    address = "/dags/dag/backfill?start=2024-01-02&end=2024-01-04"
    assert "3 runs , from 2024-01-02 00:00:00" in admin.read(address)
    admin.submit(address, tasks="b")
    assert site.sim.settle() == ["b"] * 3
    assert "of which 3 already exist" in admin.read(address)
    assert admin.post("/dags/dag/backfill?start=2024-01-02&end=2023-01-01").status_code == 400


def test_unpausing_asks_first_when_it_would_start_many_runs(site, admin):
    site.sim.define(dag(task("t"), **daily()))
    admin.submit("/dags/dag/pause")
    assert "This will start 9 runs" in words(admin.post("/dags/dag/unpause"))
    assert site.sim.settle() == []
    admin.submit("/dags/dag/unpause", confirmed=1)
    assert len(site.sim.settle()) == 9


def test_deleting_removes_the_history(site, admin, failed_run):
    assert "This deletes 1 run" in admin.read("/dags/dag/delete")
    admin.submit("/dags/dag/delete")
    assert site.sim.runs() == []


@pytest.mark.parametrize("target", ["dag_run_id=r", B])
def test_a_note_is_kept(admin, failed_run, target):
    admin.submit(f"/dags/dag/note?{target}", note="The source was *late*")
    assert "<em>late</em>" in admin.get(f"/dags/dag/grid?{target}").text
