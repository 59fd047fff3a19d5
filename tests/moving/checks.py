"""What must hold after any history of histories.py has been imported."""

from collections import Counter

from airflow_lite.store import connections, instances, pools, variables
from airflow_lite.web.auth.credentials import authenticate
from tests.moving.histories import PASSWORD, query
from tests.support.waiting import wait_for


def import_from(deployment, url, *options, check=True):
    deployment.env["LAST_DAY"] = "4"
    return deployment.cli("db", "import-airflow", url, *map(str, options), check=check)


def has_the_same_history(deployment, major, url):
    for rows in ("dag_id, run_id, state FROM dag_run", "dag_id, is_paused FROM dag"):
        assert Counter(deployment.query(f"SELECT {rows}")) == Counter(query(url, f"SELECT {rows}"))
    rows = "SELECT dag_id, task_id, state, try_number FROM task_instance"
    current = " WHERE working_set" if major == 3 else ""
    assert Counter(deployment.query(rows)) == Counter(query(url, rows + current))
    undated = (
        "SELECT run_id FROM dag_run WHERE run_type = 'scheduled' AND data_interval_end IS NULL"
    )
    assert deployment.query(undated) == []
    old_xcoms = query(url, f"SELECT count(*) FROM {'xcom_v2' if major == 3 else 'xcom'}")
    assert deployment.query("SELECT count(*) FROM xcom") == old_xcoms
    assert deployment.query("SELECT conf FROM dag_run WHERE run_id = 'first'") == [('{"size":3}',)]


def has_the_same_secrets(deployment, major):
    store = deployment.store
    with store.reading() as db:
        assert variables.find(db, "region", store.cipher).value == "north"
        shop = connections.find(db, "shop", store.cipher)
        assert (shop.password, shop.port, shop.host) == ("s3cret-pw", 5432, "db.example.com")
        assert "require" in shop.extra
        assert pools.get(db, "reports")[:3] == ("reports", 3, "For reports")
    if major < 3:
        assert authenticate(store, "ada", PASSWORD, "here").roles == ("Admin",)


def logs_of_a_retried_task(deployment):
    [(row_id,), *_] = deployment.query("SELECT id FROM task_instance WHERE task_id = 'flaky'")
    with deployment.store.reading() as db:
        tries = instances.tries(db, row_id)
    assert [(each.state, bool(each.end_date)) for each in tries] == [
        ("failed", True),
        ("success", True),
    ]
    return [(deployment.home / "logs" / each.log_path).read_text() for each in tries]


def goes_on_with_the_next_interval(deployment):
    everything = "SELECT dag_id, task_id, start_date FROM task_instance WHERE state IS NOT NULL"
    before = Counter(deployment.query(everything))
    runs_before = Counter(deployment.query("SELECT dag_id FROM dag_run"))
    deployment.start()
    assert deployment.wait_for_runs("ledger", 4) == ["success"] * 4
    # Its third day failed in Airflow, so depends_on_past holds the fourth.
    wait_for(lambda: deployment.run_states("stuck") == ["success", "success", "failed", "running"])
    new_runs = Counter(deployment.query("SELECT dag_id FROM dag_run")) - runs_before
    assert new_runs == {("ledger",): 1, ("stuck",): 1}
    started = sorted(row[:2] for row in Counter(deployment.query(everything)) - before)
    assert started == [("ledger", "count"), ("ledger", "flaky")]
    assert "counting 2024-01-04" in deployment.log_of("ledger", "count")
