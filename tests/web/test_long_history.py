"""Pages, REST calls and clears read no more when there is more history that they do not show."""

import pytest
from sqlalchemy import text

from airflow_lite.core.requests import FindRuns
from airflow_lite.core.states import FAILED
from airflow_lite.store import inventory, runs
from airflow_lite.store.reports import figures, planning, totals
from tests.api.history import token_for
from tests.support.long_history import DAG_IDS, TASK_IDS, add_runs, work_of
from tests.support.simulation import START, dag, daily, task
from tests.web.visiting import Site

SHORT, LONG = 600, 3000
RECENT = "2023-12-31T20:00:00"
RUN = "dag_run_id=run_3"
PAGES = [
    *("/home", "/home?status=failed", "/home?status=running", "/home?sort=last_run"),
    *(f"/dags/a/{view}" for view in ("grid", "graph", "gantt", "duration", "tries", "details")),
    *(f"/dags/b/grid?{query}" for query in ("run_type=manual", "run_state=failed", RUN)),
    *(f"/dags/a/grid?{RUN}&task_id=last&tab={tab}" for tab in ("details", "logs", "xcom")),
    *("/dags/a/calendar?year=2024", "/dags/a/trigger", "/dags/a/backfill", "/dags/a/code"),
    *(f"/dags/a/{action}?{RUN}&task_id=first" for action in ("clear", "mark", "run")),
    f"/dags/b/clear?{RUN}&chosen=1&past=1&failed=1&recursive=1",
    *("/datasets", "/datasets?uri=s3://usual", "/datasets?uri=s3://no", "/pool/list/", "/workers"),
    *(
        f"/{kind}/list/?{scope}&{query}"
        for scope in ("", "dag_id=b")
        for kind, queries in {
            "dagrun": ("", "run_id=run_3", "run_type=manual", "state=failed", "state=queued"),
            "taskinstance": (
                *("", "run_id=run_3", "task_id=retired", "task_id=last", "task_id=unknown"),
                *("state=failed", "state=success", "state=none", "state=running"),
                *(f"earliest={RECENT}", "state=failed&task_id=retired"),
            ),
            "slamiss": ("",),
            "log": (
                "",
                "event=clear",
                "owner=y",
                "run_id=run_3",
                "task_id=y",
                f"earliest={RECENT}",
            ),
        }.items()
        for query in queries
    ),
]
CALLS = [
    *(
        f"/dags/{dag_id}/dagRuns{rest}"
        for dag_id in ("~", "b")
        for rest in (
            *("", "?order_by=-execution_date", "?state=success", "?state=running,queued"),
            *("?order_by=-start_date", "?order_by=-end_date"),
            *(f"?state={state}&order_by=-end_date" for state in ("success", "running")),
            *("?state=success,failed", f"?execution_date_gte={RECENT}"),
            *(f"?{name}_gte={RECENT}" for name in ("start_date", "end_date", "updated_at")),
            *(f"/{run}/taskInstances" for run in ("~", "run_3")),
            *(f"/~/taskInstances?state={state}" for state in ("success", "failed", "none")),
            f"/~/taskInstances?execution_date_gte={RECENT}",
            *(f"/{run}/taskInstances/~/xcomEntries" for run in ("~", "run_3")),
        )
    ),
    *(f"/dags/b/dagRuns/run_3{rest}" for rest in ("", "/upstreamDatasetEvents")),
    *(
        f"/dags/b/dagRuns/run_3/taskInstances/first{rest}"
        for rest in ("", "/tries", "/listMapped", "/dependencies", "/xcomEntries/key")
    ),
    *("/dags", "/dags/b/details", "/dagStats?dag_ids=b", "/pools", "/datasets"),
    *(f"/eventLogs?{query}" for query in ("", "run_id=run_3", "event=x", f"after={RECENT}")),
    *(
        f"/datasets/events?{query}"
        for query in ("", "order_by=-timestamp", "source_dag_id=x", "source_run_id=run_3")
    ),
]
POSTS = [
    ("/dags/~/dagRuns/list", {"dag_ids": ["a", "b"]}),
    ("/dags/~/dagRuns/~/taskInstances/list", {"dag_ids": ["a", "b"]}),
    ("/dags/~/dagRuns/~/taskInstances/list", {"task_ids": ["retired"]}),
    ("/dags/~/dagRuns/~/taskInstances/list", {"dag_run_ids": ["run_3", "run_4"]}),
    ("/dags/b/clearTaskInstances", {}),
    ("/dags/a/clearTaskInstances", {"start_date": RECENT}),
    ("/dags/a/clearTaskInstances", {"dag_run_id": "run_3", "only_failed": False}),
    ("/dags/a/dagRuns/run_3/clear", {}),
]


@pytest.fixture
def site(sim, compiled_templates, monkeypatch):
    """The thresholds are lowered, so that a short history is a long one."""
    monkeypatch.setattr(planning, "FEW", 200)
    monkeypatch.setattr(totals, "LARGE", 100)
    for dag_id in DAG_IDS:
        sim.define(dag(*map(task, TASK_IDS), dag_id=dag_id))
    made = Site(sim)
    made.app.jinja_env.bytecode_cache = compiled_templates
    made.app.config["PROPAGATE_EXCEPTIONS"] = True
    return made


@pytest.fixture
def call(site):
    client, token = site.app.test_client(), token_for(site.store, "Op", "Admin")

    def send(path, body=None):
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {token}"}
        response = client.open(f"/api/v1{path}", method=method, json=body, headers=headers)
        assert response.status_code == 200, response.text
        return response.json

    return send


@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
def test_work_does_not_grow_with_history_that_is_not_shown(site, call):
    sim, admin = site.sim, site.visitor("Admin")

    def read(query, *arguments):
        with sim.store.reading() as db:
            return query(db, *arguments)

    actions = {
        **{page: lambda page=page: admin.read(page) for page in PAGES},
        **{path: lambda path=path: call(path) for path in CALLS},
        **{f"{path} {body}": lambda post=(path, body): call(*post) for path, body in POSTS},
        "tasks clear --only-failed": lambda: sim.select(dag_id="b", states=FAILED, recursive=True),
        "tasks clear -s": lambda: sim.select("last", dag_id="b", earliest=START),
        "/metrics": lambda: read(figures.latest_runs, "success"),
        "dags list-runs --limit": lambda: read(runs.find, FindRuns("b", limit=5)),
        "dags list-jobs": lambda: read(inventory.find_jobs, "unused", None, None),
    }

    def measure(action):
        action()  # A large total is counted once.
        with work_of(sim.store.engine) as work:
            action()
        return sum(amount for amount, _ in work), max(work)[1]

    add_runs(sim.store, [LONG], task_ids=["retired"], run_type="manual")
    add_runs(sim.store, range(SHORT))
    short = {name: measure(action)[0] for name, action in actions.items()}
    add_runs(sim.store, range(SHORT, LONG))
    long = {name: measure(action) for name, action in actions.items()}
    grown = [
        f"{name}: {short[name]} -> {work} in {' '.join(query.partition('FROM')[2].split())}"
        for name, (work, query) in long.items()
        if work > 1.5 * short[name] + 1000
    ]
    assert not grown, "\n\n".join(grown)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("state", "query"),
    [("scheduled", ""), ("failed", f"end_date_gte={RECENT}"), ("failed", "order_by=end_date")],
)
def test_many_instances_in_an_unusual_state_are_found_without_the_others(site, call, state, query):
    add_runs(site.store, range(SHORT, LONG), dag_ids=["b", "c"])
    add_runs(site.store, range(100), dag_ids=["a"])
    with site.store.writing() as db:
        db.execute(text(f"UPDATE task_instance SET state = '{state}' WHERE dag_id = 'a'"))
    with work_of(site.store.engine) as work:
        call(f"/dags/~/dagRuns/~/taskInstances?state={state}&{query}")
    assert sum(amount for amount, _ in work) < (LONG - SHORT) * len(TASK_IDS)


@pytest.mark.parametrize("few", [1, 1000])
def test_each_way_of_finding_rows_gives_the_same_pages(site, call, monkeypatch, few):
    monkeypatch.setattr(planning, "FEW", few)
    add_runs(site.store, range(30))
    add_runs(site.store, [30], task_ids=["retired"], state="queued", end_date=None)
    with site.store.writing() as db:
        db.execute(text("UPDATE task_instance SET state = NULL WHERE task_id = 'retired'"))

    def found(kind, **filters):
        path, rows, totals_given = f"/dags/~/dagRuns{kind}/list", [], set()
        while not totals_given or len(rows) < max(totals_given):
            reply = call(path, {"page_limit": 50, "page_offset": len(rows), **filters})
            totals_given.add(reply.pop("total_entries"))
            rows += reply.popitem()[1]
        keys = {(row["dag_id"], row["dag_run_id"], row.get("task_id")) for row in rows}
        assert totals_given == {len(rows)} == {len(keys)}
        return len(rows)

    assert found("", dag_ids=["a", "b"]) == 62
    assert found("", states=["failed", "queued"]) == 6
    assert found("", updated_at_gte="2023-12-30T18:00:00Z") == 93
    assert found("", end_date_gte=RECENT, dag_ids=["c"]) == 5
    for count, filters in (
        (363, {}),
        (242, {"dag_ids": ["a", "b"]}),
        (15, {"state": ["failed", "none"]}),
        (2, {"task_ids": ["retired"], "dag_ids": ["b", "c"]}),
        (3, {"task_ids": ["last"], "state": ["failed"]}),
        (15, {"dag_run_ids": ["run_3", "run_30"]}),
        (20, {"dag_ids": ["a"], "execution_date_gte": RECENT, "pool": ["default_pool"]}),
        (0, {"dag_ids": ["unknown", "other"]}),
    ):
        assert found("/~/taskInstances", **filters) == count, filters


def test_a_large_total_follows_users_at_once_and_never_ends_the_paging_early(site, call):
    add_runs(site.store, range(50))
    assert call("/dags/~/dagRuns")["total_entries"] == 150
    site.sim.trigger("a")
    assert call("/dags/~/dagRuns")["total_entries"] == 151
    site.sim.define(dag(task("only"), dag_id="daily", **daily(last_day=5)))
    site.sim.plan()
    assert call("/dags/~/dagRuns?offset=51")["total_entries"] > 151
    assert call("/dags/~/dagRuns?offset=100")["total_entries"] == 156
