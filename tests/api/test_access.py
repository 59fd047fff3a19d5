import re
from base64 import b64encode
from datetime import timedelta

from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from airflow_lite.store import accounts
from airflow_lite.store.tables import dag_run
from airflow_lite.web.api.endpoints import ENDPOINTS
from airflow_lite.web.app import create_app
from airflow_lite.web.auth import credentials, users
from tests.api.history import FIRST, PASSWORD

VALUES = {"dag_id": "sales", "dag_run_id": FIRST, "task_id": "load", "uri": "s3://farm/apples"}
BODIES = {"patch_dags": {"is_paused": True}}


def basic(password, username="admin"):
    return {"Authorization": f"Basic {b64encode(f'{username}:{password}'.encode()).decode()}"}


def address_of(endpoint, **values):
    path = re.sub(r"\{(\w+)\*?\}", lambda part: (VALUES | values).get(part[1], "1"), endpoint.path)
    return f"{endpoint.method} {path}"


def test_only_health_version_and_the_document_are_public(caller):
    stranger = caller()
    statuses = {each.path: stranger.send(address_of(each)).status_code for each in ENDPOINTS}
    assert {path for path, status in statuses.items() if status != 401} == {
        "/health",
        "/version",
        "/openapi.json",
    }
    assert stranger("GET /health")["metadatabase"] == {"status": "healthy"}
    assert stranger.send("GET /dags").headers["WWW-Authenticate"].startswith("Basic")


def test_a_viewer_changes_nothing_and_sees_no_secrets(caller, api):
    viewer, token = caller("Viewer"), api("GET /dags/sales")["file_token"]
    for each in ENDPOINTS:
        changes = each.method != "GET" and not each.path.endswith("/list")
        is_private = each.path.startswith(("/variables", "/connections", "/config", "/eventLogs"))
        if (changes or is_private) and not each.path.startswith("/tokens"):
            query = {"dag_id_pattern": "~"} if each.name == "patch_dags" else {}
            viewer.refuses(403, address_of(each, file_token=token), BODIES.get(each.name), **query)


def test_a_role_with_one_dag_learns_nothing_of_the_others(caller, store, api):
    users.create_role(store, "Team", by="test")
    team, token = caller("Team"), api("GET /dags/sales")["file_token"]
    for each in ENDPOINTS:
        if "{dag_id}" in each.path or "{file_token}" in each.path:
            team.refuses(403, address_of(each, file_token=token))
    team.refuses(403, "POST /dags/~/dagRuns/list", {"dag_ids": ["team", "sales"]})
    team.refuses(403, "GET /dagStats", dag_ids="sales")
    everywhere = "/dags/~/dagRuns/~/taskInstances"
    for path in ("/dags", "/dags/~/dagRuns", everywhere, "/datasets", "/datasets/events"):
        text = team.send(f"GET {path}").text
        assert '"team"' in text and "sal" not in text
    assert team(f"GET {everywhere}/~/xcomEntries")["total_entries"] == 0
    assert team("GET /importErrors")["total_entries"] == 0
    assert team.client.get("/metrics", headers=team.headers).status_code == 403


def test_a_clear_does_not_reach_into_a_dag_that_the_user_may_not_edit(caller, store):
    users.create_role(store, "Sales", by="test")
    granted = [("can_read", "DAGs"), ("can_edit", "DAG:sales")]
    users.change_role(store, "Sales", grant=granted, by="test")
    sales = caller("Sales")
    assert "'team'" in sales.refuses(403, f"POST /dags/sales/dagRuns/{FIRST}/clear", {})
    assert sales("PATCH /dags", {"is_paused": True}, dag_id_pattern="~")["total_entries"] == 1


def test_wrong_passwords_are_limited_even_after_a_right_one(caller, monkeypatch):
    monkeypatch.setattr(credentials, "MOST_FAILURES_FOR_A_NAME", 2)
    sent = (PASSWORD, PASSWORD, "wrong", "wrong", PASSWORD)
    statuses = [caller().send("GET /dags", headers=basic(each)).status_code for each in sent]
    assert statuses == [200, 200, 401, 401, 429]


def test_a_changed_password_stops_working_at_once(caller, store):
    assert caller().send("GET /dags", headers=basic(PASSWORD)).status_code == 200
    users.set_password(store, "admin", "another", by="test")
    assert caller().send("GET /dags", headers=basic(PASSWORD)).status_code == 401


def test_a_token_ends_when_it_expires_is_revoked_or_its_user_is_disabled(caller, store):
    def with_new_token(name, **more):
        user = caller()
        made = user.send("POST /tokens", {"name": name, **more}, basic(PASSWORD)).json
        user.headers = {"Authorization": f"Bearer {made['token']}"}
        assert made["token"] not in user.send("GET /tokens").text
        return user

    brief, revoked, lasting = with_new_token("a", days=1), with_new_token("b"), with_new_token("c")
    brief.refuses(403, "POST /tokens", {"name": "longer"})
    lasting("DELETE /tokens/b", status=204)
    revoked.refuses(401, "GET /dags")
    later = store.clock() + timedelta(days=2)
    store.clock = lambda: later
    brief.refuses(401, "GET /dags")
    lasting("GET /dags")
    with store.writing() as db:
        accounts.change(db, accounts.get(db, "admin")._replace(is_active=False))
    lasting.refuses(401, "GET /dags")


def test_tokens_are_managed_from_the_command_line(history):
    token = history.cli("tokens", "create", "ci", "-u", "admin", "--days", "5").stdout.strip()
    client, headers = create_app(history.store).test_client(), {"Authorization": f"Bearer {token}"}
    assert client.get("/api/v1/dags", headers=headers).status_code == 200
    assert client.get("/home", headers=headers).status_code == 302
    assert '"name": "ci"' in history.cli("tokens", "list", "-o", "json").stdout
    history.cli("tokens", "revoke", "ci", "-u", "admin")
    assert client.get("/api/v1/dags", headers=headers).status_code == 401


def test_metrics_need_a_token(api):
    assert api.client.get("/metrics").status_code == 401
    api("POST /dags/manual/dagRuns", {})
    families = text_string_to_metric_families(api.client.get("/metrics", headers=api.headers).text)
    found = {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}
    assert (found[("airflow_scheduler_up",)], found[("airflow_import_errors",)]) == (0, 1)
    assert found["airflow_dag_runs", "manual", "queued"] == 1
    assert found["airflow_dag_last_run_duration_seconds", "sales", "failed"] > 0
    assert found["airflow_pool_slots", "default_pool"] == 128


def test_metrics_give_the_latest_run_also_after_a_backward_backfill(api, store):
    before = api.client.get("/metrics", headers=api.headers).text
    with store.writing() as db:
        db.execute(update(dag_run).values(start_order=-dag_run.c.start_order))
    assert api.client.get("/metrics", headers=api.headers).text == before


def test_the_document_describes_every_endpoint(caller):
    document = caller()("GET /openapi.json")
    operations = [each for methods in document["paths"].values() for each in methods.values()]
    assert len({each["operationId"] for each in operations}) == len(ENDPOINTS)
    assert all(each["summary"] for each in operations)
    referred = set(re.findall(r"#/components/schemas/(\w+)", str(document)))
    assert referred == document["components"]["schemas"].keys()
