import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from airflow_lite.config.settings import Settings
from airflow_lite.store import instances
from airflow_lite.worker.log_mirror import local_copy
from airflow_lite.worker.log_server import LogServer, signed_request
from airflow_lite.worker.log_storage import LogStorage
from tests.support.waiting import wait_for

TALKING = """
def talk():
    print("before the wait", flush=True)
    hold("talk")
    print("after the wait")

with DAG("talking", **ONCE):
    PythonOperator(task_id="talk", python_callable=talk)
"""


def only_log(machine):
    [(row_id,)] = machine.query("SELECT id FROM task_instance")
    with machine.store.reading() as db:
        [only_try] = instances.tries(db, row_id)
    return local_copy(machine.store, only_try).read_text()


def test_a_workers_log_is_read_live_and_from_storage_once_it_has_gone(on_celery, tmp_path):
    on_celery.settings["logging__remote_base_log_folder"] = f"file://{tmp_path}/bucket"
    on_celery.add_dag("talking", TALKING)
    center, machine = on_celery.add(), on_celery.add()
    center.start()
    worker = machine.start("celery", "worker")
    machine.wait_for_notes("talk")
    wait_for(lambda: "before the wait" in only_log(center))
    stranger = on_celery.add(webserver__secret_key="another")
    refusal = stranger.cli("tasks", "logs", "talking", "talk", check=False).stderr
    assert "the same [webserver] secret_key" in refusal
    machine.release("talk")
    worker.terminate()
    worker.wait(60)
    assert center.cli("tasks", "logs", "talking", "talk").stdout == machine.log_of(
        "talking", "talk"
    )
    assert "after the wait" in only_log(center)


@pytest.fixture
def served(machines):
    machine = machines.add()
    machine.write("logs/a b/1.log", "0123456789")
    machine.write("outside", "not a log")
    with LogServer(machine.store) as server:

        def get(target, headers):
            with closing(HTTPConnection(server.address)) as connection:
                connection.request("GET", target, headers=headers)
                response = connection.getresponse()
                return response.read() if response.status == 200 else response.status

        yield machine.store.settings, get


def test_logs_are_served_to_signed_requests_only(served, monkeypatch):
    settings, get = served
    target, proof = signed_request(settings, "a b/1.log", offset=4)
    assert get(target, proof) == b"456789"
    assert get(target, {}) == 403
    assert get(target, signed_request(settings, "a b/2.log", 0)[1]) == 403
    assert get(*signed_request(settings, "../outside", 0)) == 404
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    assert get(target, proof) == 403


def test_a_try_that_moves_between_machines_has_one_stored_log(tmp_path):
    def append_and_upload(machine, text):
        env = {"AIRFLOW_HOME": str(tmp_path / machine)}
        settings = Settings(
            env | {"AIRFLOW__LOGGING__REMOTE_BASE_LOG_FOLDER": f"{tmp_path}/bucket"}
        )
        path = settings.base_log_folder / "dag/1.log"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file, closing(LogStorage(settings)) as storage:
            print(text, file=file, flush=True)
            storage.upload_soon(str(path))

    for number, machine in enumerate("aabab"):
        append_and_upload(machine, f"poke {number}\nnot yet")
    stored = (tmp_path / "bucket/dag/1.log").read_text()
    assert stored == "".join(f"poke {number}\nnot yet\n" for number in range(5))
