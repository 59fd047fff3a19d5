"""The real product in real Chromium: `standalone`, with DAG files that really run."""

import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.deployment import Deployment
from tests.support.waiting import free_port, is_listening, wait_for
from tests.web.visiting import PASSWORD, add_user

PREFIX = "/airflow"
DAGS = """
from airflow.models.param import Param
from airflow.utils.task_group import TaskGroup

with DAG("orders", schedule=None, params={"size": Param(1, type="integer")}):
    @task
    def load(params=None):
        print("loading", params["size"], "rows from", Variable.get("source"))
    load() >> BashOperator(task_id="report", bash_command="true")

with DAG("slow", **ONCE):
    @task
    def wait():
        print("first line", flush=True)
        hold("first")
        print("second line", flush=True)
        hold("second")
    wait()

with DAG("wide", **ONCE):
    with TaskGroup("group"):
        inner = BashOperator(task_id="inner", bash_command="true")
    from airflow.operators.empty import EmptyOperator
    inner >> [EmptyOperator(task_id=f"t{n:02}") for n in range(60)]

dates = {"start_date": datetime(2024, 1, 1), "end_date": datetime(2024, 1, 5)}
with DAG("daily", **dates, schedule="@daily", is_paused_upon_creation=True):
    BashOperator(task_id="t", bash_command="true")
"""
PLUGIN = """
from airflow.models import Variable
from airflow.plugins_manager import AirflowPlugin
from flask import Blueprint

pages = Blueprint("runbook", __name__)

@pages.route("/runbook")
def runbook():
    return "<h1>Call " + Variable.get("on_call", "nobody") + "</h1>"

class RunbookPlugin(AirflowPlugin):
    name = "runbook"
    flask_blueprints = [pages]
    appbuilder_menu_items = [{"name": "Runbook", "href": "/runbook", "category": "Team"}]
"""


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    deployment, port = Deployment(tmp_path_factory.mktemp("live") / "home"), free_port()
    deployment.url = f"http://127.0.0.1:{port}{PREFIX}"
    deployment.env["AIRFLOW__WEBSERVER__BASE_URL"] = deployment.url
    deployment.env["AIRFLOW__WEBSERVER__AUTO_REFRESH_INTERVAL"] = "0.3"
    deployment.add_dag("dags", DAGS)
    deployment.write("plugins/runbook.py", PLUGIN)
    for role in ("Admin", "Viewer"):
        add_user(deployment.store, role, role)
    try:
        deployment.start("standalone", "-p", str(port))
        wait_for(lambda: is_listening(port), "the webserver")
        deployment.wait_for_runs("wide")
        yield deployment
    finally:
        deployment.close()


@pytest.fixture
def page(browser, live, request):
    """Signed in as Admin, or as the parameter. A script error or a blocked file is a failure."""
    problems = []
    with browser.new_context(base_url=f"{live.url}/", timezone_id="Asia/Tokyo") as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda note: "Security Policy" in note.text and problems.append(note))
        page.on("request", lambda sent: sent.url.startswith(live.url) or problems.append(sent))
        page.goto("home")
        page.get_by_label("Username").fill(getattr(request, "param", "Admin"))
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", name="DAGs")).to_be_visible()
        yield page
    assert problems == []


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def agree(page, verb):
    page.get_by_role("dialog").get_by_role("button", name=verb, exact=True).click()
    expect(page.get_by_role("dialog")).to_be_hidden()


def after_a_refresh(page):
    for _ in range(2):  # The second is asked for once the first has been applied.
        page.wait_for_event("response", lambda r: r.request.headers.get("x-partial") == "refresh")


def test_trigger_watch_it_fail_read_the_log_fix_clear_and_see_it_succeed(page):
    link(page, "Trigger orders").click()
    page.get_by_label("size").fill("42")
    agree(page, "Trigger")
    page.locator("#row-load").get_by_label("failed").click()
    link(page, "Read the log").click()
    expect(page.locator(".log .focus")).to_contain_text("source")
    expect(page.locator(".log .focus")).to_be_in_viewport()
    failed_task = page.url

    page.get_by_text("Admin", exact=True).first.click()
    link(page, "Variables").click()
    link(page, "Add").click()
    page.get_by_label("Key").fill("source")
    page.get_by_label("Value").fill("the shop")
    agree(page, "Save")
    expect(page.get_by_role("cell", name="the shop")).to_be_visible()

    page.goto(failed_task)
    link(page, "Clear").click()
    preview = page.locator(".preview tbody td:first-child")
    expect(preview).to_have_text(["load", "report"])
    expect(page.get_by_label("Recursive")).to_be_checked()
    page.get_by_label("Downstream").uncheck()
    expect(preview).to_have_text(["load"])
    page.get_by_label("Downstream").check()
    expect(preview).to_have_text(["load", "report"])
    agree(page, "Clear")
    expect(page.locator(".run.s-success")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("loading 42 rows from the shop")
    link(page, "Try 1: failed").click()
    page.get_by_label("Search the whole log").fill("traceback")
    page.keyboard.press("Enter")
    expect(page.locator(".log")).to_contain_text("matching line")
    with page.expect_download() as download:
        link(page, "Download the log").click()
    assert "Traceback" in download.value.path().read_text()


def test_a_log_is_followed_and_marking_its_task_failed_stops_the_process(page, live):
    live.wait_for_notes("first")
    page.goto("dags/slow/graph?task_id=wait&tab=logs")
    expect(page.get_by_role("log")).to_contain_text("first line")
    live.release("first")
    expect(page.get_by_role("log")).to_contain_text("second line")
    process_id = int(live.wait_for_notes("second")[0])
    link(page, "Mark failed").click()
    expect(page.get_by_role("dialog")).to_contain_text("1 running will be stopped")
    agree(page, "Mark failed")
    expect(page.locator(".node.s-failed")).to_be_visible()
    wait_for(lambda: not psutil.pid_exists(process_id), "the task's process to end")


def test_a_change_of_state_keeps_scroll_focus_and_selection(page, live):
    page.goto("dags/wide/grid")
    page.locator("#row-t50 .cell").click()
    expect(page.locator("#panel h2")).to_contain_text("t50")
    page.keyboard.press("ArrowDown")
    scroll = page.locator("#scroller").evaluate("element => element.scrollTop")
    live.query("UPDATE task_instance SET state = 'skipped' WHERE task_id = 't51'")
    expect(page.locator("#row-t51 .s-skipped")).to_be_focused()
    assert page.locator("#scroller").evaluate("element => element.scrollTop") == scroll > 0
    page.keyboard.press("Enter")
    expect(page.locator("#panel h2")).to_contain_text("t51")
    page.go_back()
    expect(page.locator("#panel h2")).to_contain_text("t50")
    page.keyboard.press("Escape")
    expect(page.locator("#panel")).to_be_hidden()


def test_the_graph_opens_groups_shows_cards_pans_zooms_and_finds(page):
    def position():
        return page.locator("#node-group").bounding_box()

    page.goto("dags/wide/graph")
    link(page, "Expand group").click()
    page.locator("[id='node-group.inner'] a").hover()
    expect(page.get_by_role("tooltip")).to_contain_text(
        re.compile("Started.*Ended.*Duration", re.S)
    )
    before = position()
    page.get_by_label("Zoom in").click()
    zoomed = position()
    page.mouse.move(60, 260)
    page.mouse.down()
    page.mouse.move(160, 260)
    page.mouse.up()
    after_a_refresh(page)
    assert zoomed["width"] > before["width"]
    assert position()["x"] == pytest.approx(zoomed["x"] + 100, abs=1)
    page.keyboard.press("/")
    page.keyboard.type("t59")
    expect(page.locator("[data-found]")).to_have_id("node-t59")
    expect(page.locator("[data-found]")).to_be_in_viewport()


def test_a_graph_that_was_moved_is_in_view_again_in_another_direction(page):
    page.goto("dags/wide/graph")
    page.locator("#canvas").focus()
    for _ in range(30):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#node-group")).not_to_be_in_viewport()
    page.get_by_label("Direction").select_option("TB")
    expect(page.locator("#node-group")).to_be_in_viewport()


def test_a_cancelled_dialog_stays_closed_when_its_preview_arrives(page):
    page.goto("dags/wide/grid?task_id=t00")
    link(page, "Clear").click()
    held = []
    page.route(re.compile("chosen=1"), lambda route: held.append(route))
    page.get_by_label("Past").check()
    page.get_by_role("button", name="Cancel").click()
    after_a_refresh(page)
    held[0].continue_()
    after_a_refresh(page)
    assert page.get_by_role("dialog").is_hidden()


def test_saving_a_form_keeps_the_lines_of_a_description(page, live):
    live.cli("pools", "set", "lines", "1", "one\ntwo")
    page.goto("pool/list/")
    link(page, "Edit lines").click()
    agree(page, "Save")
    link(page, "Edit lines").click()
    expect(page.get_by_label("Description")).to_have_value("one\ntwo")


def test_backfill_unpause_act_on_ticked_rows_run_and_delete(page, live):
    page.goto("dags/daily/grid")
    link(page, "Backfill").click()
    page.get_by_label("First logical date").fill("2024-01-01T00:00")
    page.get_by_label("Last logical date").fill("2024-01-02T00:00")
    expect(page.get_by_role("dialog")).to_contain_text("2 runs")
    agree(page, "Backfill")
    expect(page.locator(".run.s-success")).to_have_count(2)
    page.get_by_role("switch").click()
    expect(page.get_by_role("dialog")).to_contain_text("This will start")
    agree(page, "Unpause")
    expect(page.locator(".run.s-success")).to_have_count(5)

    page.locator("#row-t .cell").first.click()
    link(page, "Run").click()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("succeeded already")
    page.get_by_label("Ignore Task State").check()
    agree(page, "Run")
    expect(page.locator("#panel")).to_contain_text("Try 2")
    live.wait_for_runs("daily", 5)

    link(page, "Runs").click()
    page.get_by_label("Tick all rows").check()
    after_a_refresh(page)
    page.get_by_role("button", name="Mark failed").click()
    agree(page, "Mark failed")
    expect(page.locator("tbody .s-failed")).to_have_count(5)
    page.goto("dags/daily/grid")
    link(page, "Delete the history").click()
    agree(page, "Delete")
    expect(page.get_by_role("status")).to_contain_text("Deleted the history of daily")


def test_every_page_opens_in_the_chosen_theme_and_zone(page):
    page.get_by_label("Switch between light and dark").click()
    page.get_by_label("Time zone").click()
    page.get_by_text("This browser's zone").click()
    expect(page.get_by_label("Time zone")).to_contain_text("Asia/Tokyo")
    page.get_by_label("Search DAGs").fill("wid")
    expect(page.locator("tbody .name")).to_have_text(["wide"])
    link(page, "wide").click()
    expect(page.locator(".dates")).to_contain_text("Jan 01, 09:00")
    addresses = [each.get_attribute("href") for each in page.locator("#views a, .topbar a").all()]
    for address in {each for each in addresses if not each.endswith("runbook")}:
        assert page.goto(address).ok, address
        expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")


def test_a_plugins_page_is_in_the_menu_and_needs_a_login(page):
    page.get_by_text("Team").click()
    link(page, "Runbook").click()
    expect(page.get_by_role("heading")).to_have_text("Call nobody")
    page.goto("home")
    page.locator("summary:has(.bi-person-circle)").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    page.goto("runbook")
    expect(page.get_by_label("Password")).to_be_visible()


@pytest.mark.parametrize("page", ["Viewer"], indirect=True)
def test_a_viewer_is_offered_no_action_and_is_refused_one(page):
    page.goto("dags/wide/grid?task_id=t00")
    expect(page.get_by_role("switch")).to_be_disabled()
    expect(page.locator("main [data-dialog]")).to_have_count(0)
    assert page.goto("dags/wide/trigger").status == 403
    expect(page.get_by_role("alert")).to_contain_text("your roles (Viewer) do not give")
