"""What the pages show."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape
from itertools import product

import pytest
from sqlalchemy import text

from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.core.schedules import Window
from airflow_lite.core.spec import DatasetCondition, GroupSpec, Length, ParamSpec
from airflow_lite.store import slas
from airflow_lite.web.formats import schedule_in_words
from tests.support.simulation import START, dag, daily, day, task
from tests.web.visiting import Site, hidden_value, words

VIEWS = "grid graph gantt duration tries landing-times calendar details code trigger backfill"
DAG_PAGES = [f"/dags/dag/{view}" for view in VIEWS.split()]
LISTS = ["/home", "/datasets", "/dag-dependencies", "/configuration"] + [
    f"/{name}/list/"
    for name in "dagrun taskinstance slamiss log connection variable pool users".split()
]
MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)">'


def test_every_query_works_on_every_database(sim):
    admin = Site(sim).visitor("Admin")
    sim.define(dag(task("a", "b", outlets=("s3://x",)), task("b"), tags=("t",), **daily(3)))
    sim.settle()
    sim.end("a", updates=(DatasetUpdate("s3://undeclared"),), xcoms={"key": '"value"'})
    sim.succeed_with_everything()
    for page in (
        *LISTS,
        *DAG_PAGES,
        "/dags/dag/grid?task_id=a&tab=xcom&dag_run_id=" + sim.runs()[0].run_id,
    ):
        admin.read(page)
    for order in ("last_run", "next_run", "owners"):
        assert "All 1 Active 1 Paused 0 Running 0 Failed 0" in admin.read(
            "/home", sort=order, search="DA"
        )
    assert "2024-01-02: 1 success" in admin.get("/dags/dag/calendar").text
    assert re.search("s3://undeclared.*s3://x dag", admin.read("/datasets"))
    assert admin.read("/taskinstance/list/", dag_id="dag", state="success").count(" Test ") == 6


def test_pages_with_nothing_to_show_say_what_to_do(site, admin):
    assert "No DAGs yet Put a DAG file in" in admin.read("/home")
    for page in LISTS:
        admin.read(page)
    site.sim.define(dag())
    for page in DAG_PAGES:
        admin.read(page)
    assert "No runs to show" in admin.read("/dags/dag/grid")


def test_the_list_searches_filters_and_pages(site, admin, failed_run):
    site.store.settings.page_size = 2
    for name in ("etl_1", "etlx2", "report"):
        site.sim.define(dag(task("t", owner=f"{name}-team"), dag_id=name, tags=(name[:3],)))

    def listed(query):
        return re.findall(r'<tr id="dag-(\w+)"', admin.get(f"/home?{query}").text)

    assert (listed(""), listed("page=2")) == (["dag", "etl_1"], ["etlx2", "report"])
    assert listed("search=ETL_") == ["etl_1"]
    assert listed("search=report-team") == ["report"]
    assert listed("tags=etl") == ["etl_1", "etlx2"]
    assert listed("status=failed") == ["dag"]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("@daily", "At 00:00 every day"),
        ("*/5 * * * *", "Every fifth minute"),
        ("1 day, 0:30:00", "Every 1d 30m"),
        ("None", "Manual only"),
        ("0 0 * * * 30", "0 0 * * * 30"),
        ("my own timetable, of five words", "my own timetable, of five words"),
    ],
)
def test_schedules_are_put_in_words(written, said):
    assert schedule_in_words(written) == said


def test_a_task_says_why_it_failed_or_waits(site, admin, failed_run):
    assert "ValueError: no rows" in admin.read("/dags/dag/grid", dag_run_id="r", task_id="b")
    assert "b is failed" in admin.read("/dags/dag/task", dag_run_id="r", task_id="c")
    site.sim.set_pool("tiny", 0)
    site.sim.define(dag(task("t", pool="tiny"), dag_id="pooled"))
    site.sim.trigger("pooled")
    site.sim.settle()
    assert "the pool 'tiny' has only 0" in admin.read("/dags/pooled/graph", task_id="t")


def test_an_old_run_is_drawn_as_it_was_and_versions_can_be_compared(site, admin, failed_run):
    site.sim.define(dag(task("a", "new"), task("new")))
    site.sim.trigger(run_id="later", logical_date=day(11))

    def nodes(run_id):
        return re.findall(
            r'id="node-(\w+)"', admin.get(f"/dags/dag/graph?dag_run_id={run_id}").text
        )

    assert (nodes("r"), nodes("later")) == (["a", "b", "c"], ["a", "new"])
    assert re.findall(r'id="row-(\w+)"', admin.get("/dags/dag/grid").text) == ["a", "new", "b", "c"]
    compared = admin.read("/dags/dag/code", compare=failed_run.dag_hash)
    assert "Tasks added new Tasks removed b, c Edges added a → new" in compared
    assert "Older version" in admin.read("/dags/dag/code", dag_run_id="r")
    assert "ValueError" in admin.read("/dags/dag/grid", task_id="b", dag_run_id="r")


def test_groups_collapse_and_mapped_tasks_list_their_instances(site, admin):
    site.sim.define(
        dag(
            task("first", "g.each", edge_labels={"g.each": "if fresh"}),
            task("g.each", group_id="g", expansion=Length("literal", 2)),
            groups=(GroupSpec(group_id="g", label="g"),),
        )
    )
    site.sim.trigger(run_id="r")
    site.sim.settle()
    site.sim.end("first")
    site.sim.end("g.each[1]", "failed", rendered_map_index="apac")
    closed, opened = (admin.get(f"/dags/dag/graph?{query}").text for query in ("", "open=g"))
    assert 'class="node s-failed" id="node-g"' in closed
    assert ("node-g.each" in closed, "each [2]" in opened, "if fresh" in closed) == (
        False,
        True,
        True,
    )
    assert "1 failed 1 running" in admin.read("/dags/dag/grid", task_id="g")
    assert "g.each [apac] failed" in admin.read("/dags/dag/grid", task_id="g.each")


def test_the_gantt_has_each_try_the_queue_and_the_critical_path(site, admin):
    sim = site.sim
    sim.define(dag(task("quick", "last"), task("slow", "last", retries=1), task("last")))
    sim.trigger()
    sim.plan()
    sim.now = sim.now.replace(second=5)
    sim.settle()
    sim.end("quick")
    sim.end("slow", "error")
    sim.settle(minutes=6)
    sim.end("slow")
    sim.end("last")
    shown = admin.read("/dags/dag/gantt", critical=1)
    assert re.search("slow Try 1: queued, 5s.*Try 1: failed.*Try 2: success.* last ", shown)
    assert "quick" not in shown


def test_datasets_and_sla_misses_are_listed(site, admin):
    both = DatasetCondition("all", of=tuple(DatasetCondition("dataset", u) for u in ("x", "y")))
    site.sim.define(dag(task("t"), dag_id="consumer", datasets=both))
    site.sim.define(dag(task("t", outlets=("x",))))
    run = site.sim.trigger(run_id="r")
    site.sim.settle()
    site.sim.end("t", updates=(DatasetUpdate("x", {"rows": 3}),))
    with site.store.writing() as db:
        slas.record_misses(db, run, ["t"], site.sim.now)
    assert "Waits for ( x updated and y )" in admin.read("/dags/consumer/details")
    assert '"rows": 3' in admin.read("/datasets", uri="x")
    assert 'data-from="dataset:x" data-to="dag:consumer"' in admin.get("/dag-dependencies").text
    assert "dag t 2024-01-10" in admin.read("/slamiss/list/")


def test_whatever_users_wrote_stays_text(site, admin):
    docs = dict.fromkeys(("doc", "doc_md", "doc_rst", "doc_json", "doc_yaml"), MARKUP)
    texts = {"display_name": MARKUP, "owner": MARKUP, "ui_color": MARKUP, "group_id": "g"}
    site.sim.define(
        dag(
            task(
                "t", "u", docs=docs, templates={MARKUP: MARKUP}, edge_labels={"u": MARKUP}, **texts
            ),
            task("u", outlets=(MARKUP,)),
            groups=(GroupSpec(group_id="g", label=MARKUP, tooltip=MARKUP),),
            doc_md=f"{MARKUP}\n\n[link](javascript:alert(1)) **bold**",
            description=MARKUP,
            tags=(MARKUP,),
            owner_links={MARKUP: "javascript:alert(1)"},
            params={MARKUP: ParamSpec(MARKUP, description=MARKUP, schema={"enum": [MARKUP]})},
        )
    )
    site.store.settings.allowed_run_id_pattern = ".*"
    site.sim.trigger(run_id=MARKUP, conf={"key": MARKUP})
    site.sim.settle()
    links = {MARKUP: "https://example.invalid", "bad": "javascript:alert(1)"}
    site.sim.end("t", "failed", error=MARKUP, xcoms={MARKUP: f'"{MARKUP}"'}, extra_links=links)
    site.write_log(MARKUP.encode())
    selections = [{}, {"task_id": "g"}] + [
        {"task_id": "t", "tab": tab} for tab in ("details", "logs", "rendered", "xcom")
    ]
    pages = [(page, {"search": MARKUP}) for page in LISTS] + [(page, {}) for page in LISTS]
    pages += [(page, {"dag_run_id": MARKUP, "open": "*"}) for page in DAG_PAGES]
    pages += [
        (f"/dags/dag/{p}", {"dag_run_id": MARKUP, **s})
        for p in ("task", "card", "clear")
        for s in selections
    ]
    for page, query in pages:
        answer = admin.get(page, query_string=query)
        assert answer.status_code == 200, page
        assert not re.search(r'<script>|<img[^>]*onerror|="javascript:| style=', answer.text), page
    assert "<strong>bold</strong>" in admin.get("/dags/dag/details").text
    assert 'href="https://example.invalid"' in admin.get("/dags/dag/task?task_id=t").text


def test_secrets_in_conf_params_and_xcom_are_masked(site, admin):
    params = {"api_key": ParamSpec("s3cret"), "db": ParamSpec({"password": "s3cret"})}
    site.sim.define(dag(task("t"), params=params))
    site.sim.trigger(run_id="r", conf={"nested": {"password": "s3cret"}})
    site.sim.settle()
    site.sim.end("t", xcoms={"token": '"s3cret"', "return_value": '{"a": "b", "secret": "s3cret"}'})
    for page in ("grid?", "details?", "trigger?", "task?task_id=t&tab=xcom&"):
        html = admin.get(f"/dags/dag/{page}dag_run_id=r").text
        assert ("s3cret" in html, "***" in html) == (False, True), page


def test_a_secret_that_cannot_be_decrypted_does_not_unmask_the_others(site, admin):
    for key in ("lost_password", "db_password"):
        admin.submit("/variable/add", key=key, value="a-long-s3cret")
    with site.store.writing() as db:
        db.execute(text("UPDATE variable SET val = 'x' WHERE key = 'lost_password'"))
    site.sim.define(dag(task("t")))
    site.sim.trigger(run_id="r")
    site.sim.settle()
    site.sim.end("t", xcoms={"return_value": '"it is a-long-s3cret"'})
    assert "it is ***" in admin.read("/dags/dag/task?task_id=t&tab=xcom")


def address_of(response, label):
    return unescape(re.search(rf'href="([^"]*)"[^>]*{label}', response.text)[1])


@pytest.mark.parametrize("naming", ["execution_date=2024-01-10", "run_id=r", "dag_run_id=r"])
def test_links_keep_to_the_run_however_the_address_names_it(site, admin, failed_run, naming):
    site.sim.trigger(run_id="later", logical_date=failed_run.execution_date + timedelta(days=1))
    page = admin.get(f"/dags/dag/grid?{naming}")
    assert "ValueError: no rows" in words(page)
    assert "Try 1: failed" in admin.get("/dags/dag/grid" + address_of(page, "><b>b")).text
    assert 'id="panel"' not in admin.get("/dags/dag/grid" + address_of(page, "data-escape")).text


def test_going_to_older_runs_skips_none_of_those_in_one_second(site, admin):
    site.sim.define(dag(task("t")))
    for number in range(8):
        site.sim.trigger(run_id=f"r{number}", logical_date=START.replace(microsecond=number + 1))
    newest = admin.get("/dags/dag/grid?num_runs=5")
    older = admin.get("/dags/dag/grid" + address_of(newest, "Older runs"))
    assert len(set(re.findall(r'aria-label="(r\d):', newest.text + older.text))) == 8
    assert hidden_value(older, "base_date") == f"{START:%Y-%m-%dT%H:%M:%S}"


@pytest.mark.parametrize("zone", ["Asia%2FTokyo", "America%2FChicago"])
def test_a_dag_that_spans_all_time_is_shown_in_any_zone(site, admin, zone):
    ends = (each.replace(tzinfo=UTC) for each in (datetime.min, datetime.max))
    site.sim.define(dag(task("t"), window=Window(*ends)))
    admin.client.set_cookie("zone", zone)
    assert "End date 9999-12-31" in admin.read("/dags/dag/details")


def test_a_dags_own_address_keeps_the_selection(admin, failed_run):
    answer = admin.get("/dags/dag?dag_run_id=r&task_id=b", follow_redirects=True)
    assert "Read the log" in words(answer)


def test_times_are_in_the_viewers_zone(admin, failed_run):
    admin.client.set_cookie("zone", "Asia%2FShanghai")
    assert "2024-01-10 08:00:00" in admin.read("/dagrun/list/", latest="2024-01-10T08:00")
    assert "Nothing matches" in admin.read("/dagrun/list/", latest="2024-01-10T07:59")
    admin.client.set_cookie("zone", "Nowhere")
    assert "2024-01-10 00:00:00" in admin.read("/dagrun/list/")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/admin/", "/home"),
        ("/tree?dag_id=dag", "/dags/dag/grid"),
        ("/admin/airflow/graph?dag_id=dag&execution_date=", "/dags/dag/graph"),
        ("/log?dag_id=dag&task_id=b&execution_date=2024-01-10T00:00:00+00:00", "/dags/dag/task"),
        ("/dags/dag/grid?tab=gantt", "/dags/dag/gantt"),
    ],
)
def test_airflows_addresses_lead_to_their_pages(admin, failed_run, old, new):
    answer = admin.get(old, follow_redirects=True)
    assert (answer.status_code, answer.request.path) == (200, new)


def test_a_bad_address_gets_a_clear_error_and_never_a_crash(admin, failed_run):
    assert "Did you mean 'dag'?" in words(admin.get("/dags/dags/grid"))
    for page, names in {
        "/dags/dag/grid": "page num_runs base_date dag_run_id task_id map_index try_number",
        "/dags/dag/graph": "arrange open",
        "/dags/dag/calendar": "year",
        "/dags/dag/code": "version compare",
        "/dags/dag/mark": "state",
        "/taskinstance/list/": "earliest state",
        "/dagrun/action": "id",
    }.items():
        for name, value in product(names.split(), ("-9", "9" * 30, "\0", "0001-01-01", "../é")):
            query = {"dag_run_id": "r", "task_id": "b", "tab": "logs", name: value}
            assert admin.get(page, query_string=query).status_code < 500
