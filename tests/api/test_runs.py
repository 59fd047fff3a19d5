import ast

import pytest

from airflow_lite.web.api.resources import logs
from tests.api.history import FIRST, SECOND

GOOD, BAD = (f"/dags/sales/dagRuns/{run_id}" for run_id in (FIRST, SECOND))
CLEAR = "POST /dags/sales/clearTaskInstances"


def tasks(reply):
    return sorted(each["task_id"] for each in reply["task_instances"])


def test_a_run_is_triggered_once(api):
    wanted = {"dag_run_id": "r", "logical_date": "2024-03-01T08:00:00+08:00", "note": "why"}
    run = api("POST /dags/manual/dagRuns", wanted | {"conf": {"size": 2, "password": "x"}})
    assert run == api("GET /dags/manual/dagRuns/r")
    assert (run["state"], run["logical_date"]) == ("queued", "2024-03-01T00:00:00+00:00")
    assert (run["conf"], run["note"]) == ({"size": 2, "password": "***"}, "why")
    api.refuses(409, "POST /dags/manual/dagRuns", wanted)
    [waits, *_] = api("GET /dags/manual/dagRuns/r/taskInstances/say/dependencies")["dependencies"]
    assert waits["reason"]
    api("DELETE /dags/manual/dagRuns/r", status=204)
    assert api("GET /dags/manual/dagRuns")["total_entries"] == 0


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ({"conf": {"size": "big"}}, "'size' is not valid"),
        ({"conf": []}, "conf"),
        ({"conf": {"a": "\0"}}, "NUL"),
        ({"logical_date": "soon"}, "not a date"),
        ({"data_interval_end": "2024-03-01"}, "Give both"),
        ({"state": "success"}, "`state`"),
        (None, "Content-Type"),
    ],
)
def test_a_bad_trigger_is_refused(api, body, complaint):
    assert complaint in api.refuses(400, "POST /dags/manual/dagRuns", body)


def test_runs_are_filtered_and_ordered(api):
    def found(reply):
        return [(run["dag_id"], run["dag_run_id"]) for run in reply["dag_runs"]]

    latest = api("GET /dags/sales/dagRuns", order_by="-execution_date", limit=1)
    assert (found(latest), latest["total_entries"]) == ([("sales", SECOND)], 2)
    assert found(api("GET /dags/~/dagRuns", state="failed")) == [("sales", SECOND)]
    assert (
        api("GET /dags/~/dagRuns", execution_date_lte="2024-01-01T00:00:00Z")["total_entries"] == 2
    )
    search = {"dag_ids": ["team"], "states": ["success"], "page_offset": 1}
    assert found(api("POST /dags/~/dagRuns/list", search)) == [("team", SECOND)]


@pytest.mark.parametrize("time", ["08:00", "08:00:00", "08:00:00.000", "08:00:00.000000"])
def test_the_plus_sign_of_a_zone_need_not_be_escaped(api, time):
    found = api("GET /dags/sales/dagRuns", execution_date_lte=f"2024-01-01T{time} 08:00")
    assert [run["dag_run_id"] for run in found["dag_runs"]] == [FIRST]


def test_task_instances_are_filtered(api):
    assert tasks(api("GET /dags/~/dagRuns/~/taskInstances", state="failed")) == ["load"]
    assert api("GET /dags/~/dagRuns/~/taskInstances", limit=1)["total_entries"] == 12
    assert tasks(api(f"GET {GOOD}/taskInstances", duration_gte=1e6)) == []
    search = {"dag_run_ids": [SECOND], "state": ["upstream_failed", None]}
    assert tasks(api("POST /dags/~/dagRuns/~/taskInstances/list", search)) == ["mark"]
    assert tasks(api(f"GET {GOOD}/taskInstances/double/listMapped")) == ["double", "double"]
    assert api(f"GET {GOOD}/taskInstances/double/1")["map_index"] == 1
    assert "give a map_index" in api.refuses(404, f"GET {GOOD}/taskInstances/double")
    assert api(f"GET {GOOD}/taskInstances/load/links") == {}


def test_each_try_has_its_record_and_its_log(api):
    tries = api(f"GET {BAD}/taskInstances/load/tries")["task_instances"]
    assert [(each["try_number"], each["state"]) for each in tries] == [(1, "failed"), (2, "failed")]
    assert api(f"GET {BAD}/taskInstances/load/tries/1") == tries[0]
    plain = api.send(f"GET {BAD}/taskInstances/load/logs/2", headers={"Accept": "*/*"})
    assert plain.mimetype == "text/plain" and "ValueError: no rows" in plain.text
    assert "no try 3" in api.refuses(404, f"GET {BAD}/taskInstances/load/logs/3")


def test_the_parts_of_a_log_add_up_even_when_one_ends_inside_a_character(api, monkeypatch):
    address = f"GET {GOOD}/taskInstances/extract/logs/1"
    whole = api.send(address, headers={"Accept": "text/plain"}).data
    monkeypatch.setattr(logs, "_PART", whole.index("✓".encode()) + 1)
    parts, token = [], ""
    while (reply := api(address, token=token))["continuation_token"] != token:
        [(_host, part)], token = ast.literal_eval(reply["content"]), reply["continuation_token"]
        parts.append(part)
    assert len(parts) > 1 and "".join(parts) == whole.decode()


def test_xcoms_are_text_or_json_without_secrets(api):
    entries = f"GET {GOOD}/taskInstances/extract/xcomEntries"
    assert [each["key"] for each in api(entries)["xcom_entries"]] == ["login", "return_value"]
    assert api(f"{entries}/return_value")["value"] == "[1, 2]"
    assert api(f"{entries}/login", stringify=False)["value"] == {"user": "ada", "password": "***"}
    assert (
        api(f"GET {GOOD}/taskInstances/double/xcomEntries/return_value", map_index=1)["value"]
        == "4"
    )
    api.refuses(400, f"{entries}/login", deserialize=True)


def test_a_clear_is_a_dry_run_of_failed_tasks_unless_told_otherwise(api):
    assert tasks(api(CLEAR, {})) == ["load", "mark"]
    assert api(f"GET {BAD}/taskInstances/load")["state"] == "failed"
    api(CLEAR, {"dry_run": False, "task_ids": ["mark"]})
    assert api(f"GET {BAD}/taskInstances/mark")["state"] is None
    assert api(f"GET {BAD}")["state"] == "failed"
    api(CLEAR, {"dry_run": False, "reset_dag_runs": True})
    assert api(f"GET {BAD}")["state"] == "queued"
    assert tasks(api(f"GET {BAD}/taskInstances", state="none")) == ["load", "mark"]


def test_a_clear_reaches_relatives_and_other_runs(api):
    wanted = {"only_failed": False, "task_ids": ["load"], "dag_run_id": FIRST}
    assert tasks(api(CLEAR, wanted | {"include_future": True})) == ["load", "load"]
    below = wanted | {"include_downstream": True, "include_subdags": True}
    assert tasks(api(CLEAR, below)) == ["load", "mark", "work"]
    assert "either" in api.refuses(400, CLEAR, wanted | {"start_date": "2024-01-01"})
    assert "Did you mean 'load'" in api.refuses(404, CLEAR, {"task_ids": ["lode"]})
    assert len(tasks(api(f"POST {GOOD}/clear", {}))) == 6
    assert api(f"POST {GOOD}/clear", {"dry_run": False})["state"] == "queued"


def test_states_and_notes_are_set(api):
    wanted = {
        "task_id": "load",
        "new_state": "success",
        "dag_run_id": FIRST,
        "include_future": True,
    }
    changed = api("POST /dags/sales/updateTaskInstancesState", wanted | {"dry_run": False})
    assert [each["dag_run_id"] for each in changed["task_instances"]] == [SECOND]
    assert api(f"GET {BAD}/taskInstances/mark")["state"] is None
    api(f"PATCH {GOOD}/taskInstances/double/0", {"new_state": "skipped"})
    api(f"PATCH {GOOD}/taskInstances/double/1", {"new_state": "failed", "dry_run": False})
    mapped = api(f"GET {GOOD}/taskInstances/double/listMapped")["task_instances"]
    assert [each["state"] for each in mapped] == ["success", "failed"]
    assert api(f"PATCH {BAD}", {"state": "failed"})["state"] == "failed"
    assert api(f"PATCH {BAD}/setNote", {"note": "seen"})["note"] == "seen"
    assert api(f"PATCH {BAD}/taskInstances/load/setNote", {"note": "mine"})["note"] == "mine"
