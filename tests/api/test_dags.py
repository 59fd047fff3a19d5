from tests.api.history import FIRST, SECOND


def ids(reply):
    return [dag["dag_id"] for dag in reply["dags"]]


def test_dags_are_paged_ordered_and_filtered(api):
    page = api("GET /dags", limit=2, offset=1, order_by="-dag_id")
    assert (ids(page), page["total_entries"]) == (["sales", "salad"], 4)
    assert api("GET /dags", offset=9) == {"dags": [], "total_entries": 4}
    assert ids(api("GET /dags", tags="money")) == ["sales"]
    assert ids(api("GET /dags", dag_id_pattern="SAL")) == ["salad", "sales"]
    assert api("GET /dags", fields="dag_id,is_paused", limit=1)["dags"] == [
        {"dag_id": "manual", "is_paused": False}
    ]


def test_no_page_is_longer_than_the_setting(api, store):
    store.settings.maximum_page_limit = 3
    assert len(api("GET /dags", limit=1000)["dags"]) == 3


def test_a_mistake_in_a_query_is_named(api):
    assert "cannot be ordered by 'size'" in api.refuses(400, "GET /dags", order_by="size")
    assert "Did you mean 'dag_id'" in api.refuses(400, "GET /dags", fields="dagid")
    assert "`limt`" in api.refuses(400, "GET /dags", limt=1)
    assert "limit" in api.refuses(400, "GET /dags", limit=-1)
    assert "Did you mean 'sales'" in api.refuses(404, "GET /dags/sale")
    assert "openapi.json" in api.refuses(404, "GET /dogs")
    assert "GET" in api.send("PUT /dags").headers["Allow"]


def test_schedules_have_airflows_forms(api):
    forms = {dag["dag_id"]: dag["schedule_interval"] for dag in api("GET /dags")["dags"]}
    assert forms["sales"] == {"__type": "CronExpression", "value": "@daily"}
    assert forms["team"] == {"__type": "TimeDelta", "days": 1, "seconds": 0, "microseconds": 0}
    assert forms["manual"] is None
    assert api("GET /dags/sales/details")["start_date"] == "2024-01-01T00:00:00+00:00"
    assert api("GET /dags/manual/details")["params"]["size"]["value"] == 1
    assert len(api("GET /dags/salad/details")["dataset_expression"]["all"]) == 2


def test_pausing_one_dag_or_many_is_audited(api):
    assert api("PATCH /dags/team", {"is_paused": True}, update_mask="is_paused")["is_paused"]
    api.refuses(400, "PATCH /dags/team", {"is_paused": True}, update_mask="owners")
    assert ids(api("PATCH /dags", {"is_paused": True}, dag_id_pattern="sal")) == ["salad", "sales"]
    assert ids(api("GET /dags", paused="false")) == ["manual"]
    events = api("GET /eventLogs", event="pause", order_by="-when", limit=1)
    [latest] = events["event_logs"]
    assert (events["total_entries"], latest["dag_id"], latest["owner"]) == (3, "sales", "Admin")
    assert api(f"GET /eventLogs/{latest['event_log_id']}") == latest
    assert api("GET /eventLogs", after=latest["when"])["event_logs"] == []


def test_tasks_code_and_counts_are_shown(api):
    tasks = api("GET /dags/sales/tasks", order_by="-task_id")["tasks"]
    assert [task["task_id"] for task in tasks] == ["mark", "load", "extract", "double"]
    assert api("GET /dags/sales/tasks/double")["downstream_task_ids"] == ["load"]
    token = api("GET /dags/sales")["file_token"]
    assert 'DAG("sales"' in api(f"GET /dagSources/{token}")["content"]
    api(f"PUT /parseDagFile/{token}", status=201)
    api.refuses(404, "GET /dagSources/L2V0Yy9ob3N0bmFtZQ")
    [stats] = api("GET /dagStats", dag_ids="sales")["dags"]
    assert {"state": "failed", "count": 1} in stats["stats"]


def test_a_deleted_dag_is_gone(api):
    api("DELETE /dags/sales", status=204)
    api.refuses(404, f"GET /dags/sales/dagRuns/{FIRST}")


def test_import_errors_are_listed(api):
    [error] = api("GET /importErrors", order_by="-timestamp")["import_errors"]
    assert "broken on purpose" in error["stack_trace"]
    assert api(f"GET /importErrors/{error['import_error_id']}") == error


def test_datasets_are_listed_with_their_updates(api):
    pears, apples = api("GET /datasets", order_by="uri")["datasets"]
    assert api("GET /datasets//farm/pears") == pears
    assert apples["producing_tasks"] == [{"dag_id": "team", "task_id": "work"}]
    assert api("GET /datasets", dag_ids="team")["total_entries"] == 1
    made = api("POST /datasets/events", {"dataset_uri": pears["uri"], "extra": {"token": "abc"}})
    assert made["extra"] == {"token": "***", "from_rest_api": True}
    assert api("GET /datasets/events", dataset_id=pears["id"])["dataset_events"] == [made]
    assert api("GET /datasets/events", source_run_id=SECOND)["total_entries"] == 1
    api.refuses(404, "POST /datasets/events", {"dataset_uri": "s3://farm/plums"})


def test_queued_updates_can_be_withdrawn(api):
    [queued] = api("GET /dags/salad/datasets/queuedEvent")["queued_events"]
    assert api("GET /dags/salad/datasets/queuedEvent/s3://farm/apples") == queued
    api.refuses(404, "GET /datasets/queuedEvent/s3://farm/apples", before="2020-01-01")
    api("DELETE /datasets/queuedEvent/s3://farm/apples", status=204)
    api.refuses(404, "GET /dags/salad/datasets/queuedEvent")
