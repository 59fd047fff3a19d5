from sqlalchemy import text

from airflow_lite.store import workers
from airflow_lite.web.app import create_app
from airflow_lite.web.context import db
from tests.support.waiting import wait_for


def signed_in(machine):
    account = {"username": "admin", "password": "a long enough password"}
    machine.cli("users", "create", "-r", "Admin", *(f"--{k}={v}" for k, v in account.items()))
    app = create_app(machine.store)
    app.config["WTF_CSRF_ENABLED"] = False
    browser = app.test_client()
    browser.post("/login/", data=account)
    return browser


def test_pages_show_a_workers_load_its_live_log_and_a_queue_that_no_one_serves(on_celery):
    on_celery.add_dag(
        "seen",
        """
        with DAG("seen", **ONCE):
            task(lambda: print("still", "working", flush=True) or hold("held"), task_id="held")()
            task(lambda: 1, task_id="stuck", queue="<gpu>")()
        """,
    )
    center, machine = on_celery.add(), on_celery.add()
    center.start()
    machine.start("celery", "worker", "-c", "4")
    browser = signed_in(center)
    machine.wait_for_notes("held")
    page = browser.get("/workers").text
    assert all(part in page for part in ("1 of 4", "&lt;gpu&gt;", "No worker"))
    [(run_id,)] = center.query("SELECT run_id FROM dag_run")
    view = {"dag_run_id": run_id, "task_id": "held", "tab": "logs"}
    wait_for(lambda: "still working" in browser.get("/dags/seen/grid", query_string=view).text)
    assert browser.application.test_client().get("/workers").status_code == 302


def test_a_page_whose_connection_drops_is_drawn_again(machines, monkeypatch):
    browser, queues = signed_in(machines.add()), workers.queues

    def drop_once(*arguments):
        monkeypatch.setattr(workers, "queues", queues)
        db().execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))

    monkeypatch.setattr(workers, "queues", drop_once)
    assert browser.get("/workers").status_code == 200
