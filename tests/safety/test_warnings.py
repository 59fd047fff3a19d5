"""What the pages point out when nothing seems to be happening."""

from datetime import timedelta

import pytest

from airflow_lite.core.schedules import Cron, Delta, Intervals, Once, Ticks, Unscheduled, Window
from airflow_lite.web.app import create_app
from tests.support.simulation import Simulation, dag, task
from tests.web.visiting import Site, Visitor, add_user, words

DAILY = Intervals(Cron("@daily"))


def test_a_task_far_past_its_usual_time_is_pointed_out(sim):
    admin = Site(sim).visitor("Admin")
    sim.define(dag(task("load")))
    for minutes in (9, 10, 200):
        sim.trigger()
        sim.settle()
        sim.settle(minutes=minutes)
        sim.end("load")
    sim.trigger()
    sim.settle()

    sim.settle(minutes=29)
    assert "slow task" not in admin.read("/home")
    assert "usual" not in admin.read("/dags/dag/grid")

    sim.settle(minutes=2)
    assert "1 slow task" in admin.read("/home")
    assert "load has run for 31m, and usually takes 10m" in admin.read("/dags/dag/grid")
    assert admin.get("/dags/dag/grid").text.count("s-running overdue") == 1
    assert "Usually 10m far past it" in admin.read("/dags/dag/task", task_id="load")

    sim.end("load")
    assert "slow task" not in admin.read("/home")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    simulation = Simulation(home, f"sqlite:///{home}/airflow.db")
    yield simulation, Site(simulation).visitor("Admin")
    simulation.close()


@pytest.mark.parametrize(
    ("schedule", "hours_ago", "is_warned"),
    [
        (DAILY, 0, True),
        (DAILY, 8, True),
        (DAILY, 25, False),
        (Intervals(Cron("0 0 * * 1-5")), 25, False),
        (Intervals(Delta(300)), 0, True),
        (Intervals(Delta(10)), 0, False),
        (Ticks((Cron("@daily"),)), 0, False),
        (Once(), 0, False),
        (Once(), -8, True),
        (Unscheduled(), 0, False),
    ],
)
def test_a_moving_start_is_warned_of_only_if_no_run_is_ever_due(
    site, schedule, hours_ago, is_warned
):
    sim, admin = site
    sim.now += timedelta(seconds=30.1)
    spec = dag(schedule=schedule, window=Window(sim.now - timedelta(hours=hours_ago)))
    sim.define(spec)
    assert ("never: start_date moves" in admin.read("/home")) == is_warned

    sim.define(spec)  # The date has turned out to be fixed.
    assert "never: start_date moves" not in admin.read("/home")


def test_a_dags_page_says_why_its_schedule_never_fires(deployment):
    def define(name, start, cron="@daily"):
        imports = "from airflow.utils.dates import days_ago\n"
        deployment.add_dag(
            name, f"{imports}d = DAG({name!r}, start_date={start}, schedule={cron!r})"
        )

    define("now", "datetime.now()")
    define("ago", "days_ago(0)")
    define("edited", "days_ago(2)")
    deployment.cli("dags", "reserialize")
    for name in ("edited", "new"):
        define(name, "days_ago(2)", "0 0 30 2 *")
    deployment.cli("dags", "reserialize", check=False)
    add_user(deployment.store, "admin", "Admin")
    admin = Visitor(create_app(deployment.store))
    admin.sign_in("admin")

    assert admin.read("/home").count("never: start_date moves") == 1
    assert "never fires. Its start_date moves with the clock" in admin.read("/dags/now/grid")
    assert "never fires" not in admin.read("/dags/ago/grid")
    for name in ("edited", "new"):
        assert "names a date that never comes" in words(admin.get(f"/dags/{name}/grid"))
