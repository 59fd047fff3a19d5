"""Who may see and do what."""

import pytest

from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.spec import DagLink
from airflow_lite.store import dag_files
from airflow_lite.web.auth import users
from tests.support.simulation import dag, task
from tests.web.visiting import hidden_value

RANKS = ["anonymous", "Public", "Viewer", "User", "Op", "Admin"]
# The least role that each page lets in, by endpoint or else by blueprint.
LEAST = {
    "anonymous": "account.login health static bootstrap",
    "Public": "account home browse datasets old_addresses answer.waiting",
    "Viewer": "grid graph gantt trends calendar details code task pools.show workers",
    "User": "rerun trigger backfill dag_control answer",
    "Op": "connections variables pools configuration",
    "Admin": "users browse.audit_log",
}
NEEDS = {name: role for role, names in LEAST.items() for name in names.split()}


@pytest.mark.parametrize("role", RANKS)
def test_every_route_lets_in_exactly_the_roles_that_it_should(site, failed_run, role):
    visitor = site.visitor() if role == "anonymous" else site.visitor(role)
    token = hidden_value(visitor.get("/logout/", follow_redirects=True), "csrf_token")
    query = {"dag_run_id": "r", "task_id": "b", "id": 1, "name": "nothing"}
    ends_the_rest = ("dag_control.delete", "account.logout")
    rules = sorted(
        site.app.url_map.iter_rules(),
        key=lambda r: (r.endpoint in ends_the_rest, r.endpoint == "account.logout"),
    )
    wrong = []
    for rule in rules:
        least = NEEDS.get(rule.endpoint) or NEEDS[rule.endpoint.partition(".")[0]]
        values = {"dag_id": "dag", "filename": "none.css", "page": "tree"}
        _, path = rule.build(values, append_unknown=False)
        for method in sorted(rule.methods & {"GET", "POST"}):
            data = {"csrf_token": token} if method == "POST" else None
            answer = visitor.client.open(path, method=method, query_string=query, data=data)
            is_asked_to_sign_in = role == "anonymous" and "/login" in (answer.location or "")
            is_refused = answer.status_code == 403 or is_asked_to_sign_in
            if is_refused != (RANKS.index(role) < RANKS.index(least)):
                wrong.append(f"{method} {path}: {answer.status_code}")
    assert len(rules) > 50
    assert wrong == []


def test_every_post_needs_a_csrf_token(site, admin, failed_run):
    for rule in site.app.url_map.iter_rules():
        if "POST" in rule.methods:
            answer = admin.client.post(rule.rule.replace("<dag_id>", "dag"))
            assert (answer.status_code, "expired" in answer.text) == (400, True), rule


def test_a_view_that_declares_nothing_is_refused_even_to_an_admin(site):
    site.app.add_url_rule("/forgotten", view_func=lambda: "open")
    assert site.visitor("Admin").get("/forgotten").status_code == 403


@pytest.fixture
def team(site):
    """Someone who may edit `ours`, read `shared`, and not see `theirs`."""
    users.create_role(site.store, "team", by="test")
    marker = DagLink("marker", "theirs", "t")
    for dag_id, granted, fields in (
        ("theirs", None, {"outlets": ("s3://theirs",)}),
        ("ours", {"team": ["can_read", "can_edit"]}, {"link": marker}),
        ("shared", {"team": ["can_read"]}, {}),
    ):
        tags = (f"{dag_id}_tag",)
        site.sim.define(dag(task("t", **fields), dag_id=dag_id, access_control=granted, tags=tags))
        site.sim.trigger(dag_id, run_id="r")
    site.sim.succeed_with_everything()
    return site.visitor("team")


@pytest.mark.parametrize("page", ["/home", "/dagrun/list/", "/taskinstance/list/"])
def test_lists_hold_only_the_dags_that_access_control_grants(team, page):
    html = team.get(page).text
    assert ("ours" in html, "shared" in html, "theirs" in html) == (True, True, False)
    assert "/dags/theirs" not in team.get(f"{page}?dag_id=theirs&search=theirs").text


@pytest.mark.parametrize("page", ["/datasets", "/dag-dependencies"])
def test_other_dags_do_not_show_through_their_ties(team, admin, page):
    assert "theirs" in admin.read(page)
    assert "theirs" not in team.read(page)


@pytest.mark.parametrize("page", ["grid", "code", "log", "card", "task", "details"])
def test_access_control_holds_on_code_and_logs(site, team, page):
    site.write_log(b"text")
    assert team.get(f"/dags/shared/{page}?task_id=t").status_code == 200
    assert team.get(f"/dags/theirs/{page}?task_id=t").status_code == 403


def test_editing_needs_can_edit_on_every_dag_that_is_touched(site, team):
    assert team.post("/dags/shared/pause").status_code == 403
    assert team.post("/dags/ours/delete").status_code == 403
    assert team.get("/dags/ours/clear?dag_run_id=r&task_id=t").status_code == 403
    shared = site.sim.instances("shared")[0]
    assert team.post(f"/taskinstance/action?id={shared.id}").status_code == 403
    team.confirm("/dags/ours/clear?dag_run_id=r&task_id=t&chosen=1")
    assert (site.sim.states("ours"), site.sim.states("theirs")) == ({"t": None}, {"t": "success"})


def test_a_file_is_hidden_unless_all_its_dags_may_be_read(site, team, admin):
    granted = {"team": ["can_read"]}
    both = (dag(task("t"), dag_id="one", access_control=granted), dag(task("t"), dag_id="two"))
    with site.store.planning() as db:
        for report in (
            ParseReport(fileloc="/both.py", signature="1", dags=both),
            ParseReport(fileloc="/bad.py", signature="1", error="SyntaxError: no", error_line=7),
        ):
            dag_files.record(db, report, site.sim.now, start_paused=False)
    assert team.get("/dags/one/code").status_code == 403
    assert "bad.py" not in team.read("/home")
    assert "/bad.py, line 7 SyntaxError: no" in admin.read("/home")


def test_a_custom_role_can_be_granted_one_dag_or_one_resource(site, team):
    granted = [("can_read", "DAG:theirs"), ("can_read", "Variables")]
    users.change_role(site.store, "team", grant=granted, by="test")
    assert "theirs" in team.read("/home")
    assert team.get("/variable/list/").status_code == 200
    assert team.get("/variable/add").status_code == 403
