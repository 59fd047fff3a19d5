import os
import pickle
import shutil
import sys
from datetime import UTC, datetime

import bcrypt
import pytest
from sqlalchemy import MetaData, Table, Text, create_engine, insert, select

from airflow_lite.core.launch import DatasetUpdate
from airflow_lite.sdk.xcom_codec import decode
from airflow_lite.store import accounts, datasets
from airflow_lite.store.engine import database_url
from airflow_lite.web.auth.credentials import authenticate
from tests.moving import checks
from tests.moving.checks import import_from
from tests.moving.histories import FERNET_KEY, query, restore
from tests.support.waiting import wait_for

THIRD = "scheduled__2024-01-03T00:00:00+00:00"


@pytest.fixture
def old(tmp_path):
    return tmp_path / "old"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("major", [1, 2, 3])
def test_a_history_arrives_whole_and_the_schedule_goes_on(deployment, old, major):
    url = restore(major, old)
    untouched = contents(old)
    import_from(deployment, url)
    assert contents(old) == untouched
    checks.has_the_same_history(deployment, major, url)
    checks.has_the_same_secrets(deployment, major)
    first, second = checks.logs_of_a_retried_task(deployment)
    assert (first[-6:], second[-6:]) == ("1.log\n", "2.log\n")
    values = deployment.query("SELECT DISTINCT value FROM xcom WHERE key = 'shape'")
    assert [decode(text) for (text,) in values] == [[2, 3] if major == 1 else (2, 3)]
    assert f"dag_defaults = airflow{major}" in (deployment.home / "airflow.cfg").read_text()
    checks.goes_on_with_the_next_interval(deployment)


@pytest.mark.parametrize("major", [2, 3])
def test_mapped_tasks_and_waiting_datasets_carry_on(deployment, old, major):
    import_from(deployment, restore(major, old))
    deployment.cli("tasks", "clear", "harvest", "-t", "pick", "--downstream", "--yes")
    with deployment.store.intervening() as db:
        datasets.publish(db, DatasetUpdate("file:///pears"), None, deployment.store.clock())
    assert deployment.query("SELECT count(*) FROM dataset_delivery") == [(2,)]
    deployment.start()
    assert deployment.wait_for_runs("harvest") == ["success"]
    assert deployment.task_states("harvest") == {
        "trees": "success 1",
        "pick[0]": "success 2",
        "pick[1]": "success 2",
        "weigh": "success 2",
    }
    assert deployment.wait_for_runs("salad") == ["success"]


def test_dags_whose_files_come_later_keep_their_place_and_their_pause(deployment, old):
    url = restore(2, old)
    shutil.move(old / "dags", old.parent / "later")
    assert "DAGs that no file defines yet (their history is kept): 7" in (
        import_from(deployment, url).stdout
    )
    checks.has_the_same_history(deployment, 2, url)
    shutil.copytree(old.parent / "later", deployment.home / "dags", dirs_exist_ok=True)
    checks.goes_on_with_the_next_interval(deployment)


def test_a_trial_beside_a_live_airflow_runs_nothing_and_a_repeat_catches_up(deployment, old):
    url = restore(2, old)
    last = f"dag_id = 'ledger' AND run_id = '{THIRD}'"
    query(url, f"UPDATE dag_run SET state = 'running' WHERE {last}")
    query(url, f"UPDATE task_instance SET state = 'running' WHERE {last} AND task_id = 'flaky'")
    query(
        url,
        "INSERT INTO job (job_type, state, latest_heartbeat) "
        "VALUES ('SchedulerJob', 'running', datetime('now', '+1 hour'))",
    )
    output = import_from(deployment, url).stdout
    assert "still running" in output and "were under way (they start again): 1" in output
    assert deployment.query("SELECT dag_id FROM dag WHERE NOT is_paused") == []
    scheduler = deployment.start()
    wait_for(lambda: deployment.query("SELECT 1 FROM dag_run WHERE dag_hash IS NOT NULL"))
    scheduler.terminate()
    scheduler.wait()
    for table in ("dag_run", "task_instance", "job"):
        query(url, f"UPDATE {table} SET state = 'success' WHERE state = 'running'")
    import_from(deployment, url)
    checks.has_the_same_history(deployment, 2, url)
    assert deployment.query("SELECT count(*) FROM dataset_delivery") == [(1,)]


def test_an_interrupted_import_leaves_dags_paused_and_can_be_repeated(deployment, old):
    url = restore(2, old)
    deployment.query(
        "CREATE TRIGGER interruption BEFORE INSERT ON task_try "
        "WHEN (SELECT count(*) FROM task_try) > 8 BEGIN SELECT RAISE(ABORT, 'disk full'); END"
    )
    assert "disk full" in import_from(deployment, url, check=False).stderr
    assert 0 < deployment.query("SELECT count(*) FROM dag_run")[0][0] < 9
    assert deployment.query("SELECT dag_id FROM dag WHERE NOT is_paused") == []
    deployment.query("DROP TRIGGER interruption")
    import_from(deployment, url)
    checks.has_the_same_history(deployment, 2, url)


def test_a_task_that_airflow_was_running_starts_again_and_no_other(deployment, old):
    url = restore(2, old)
    last = f"dag_id = 'ledger' AND run_id = '{THIRD}'"
    query(url, f"UPDATE dag_run SET state = 'running' WHERE {last}")
    query(url, f"UPDATE task_instance SET state = 'running' WHERE {last} AND task_id = 'flaky'")
    import_from(deployment, url)
    scheduler = deployment.start()
    assert deployment.wait_for_runs("ledger", 4) == ["success"] * 4
    tries = deployment.query(f"SELECT task_id, try_number FROM task_instance WHERE {last}")
    assert sorted(tries) == [("count", 1), ("flaky", 3)]
    assert "Stop the scheduler first" in import_from(deployment, url, check=False).stderr
    scheduler.terminate()
    scheduler.wait()
    import_from(deployment, url)
    assert deployment.run_states("ledger") == ["success"] * 4


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_what_is_left_out_is_reported_and_no_pickle_is_loaded(deployment, old):
    url = restore(1, old)
    (old / "airflow.cfg").unlink()
    trap = pickle.dumps(Trap(old / "sprung")).hex()
    query(url, f"UPDATE xcom SET value = X'{trap}' WHERE key = 'shape'")
    query(url, f"UPDATE dag_run SET conf = X'{trap}' WHERE run_id = 'first'")
    query(url, f"DELETE FROM dag_run WHERE dag_id = 'stuck' AND run_id = '{THIRD}'")
    query(url, "UPDATE ab_user SET password = NULL")
    deployment.cli("pools", "set", "reports", "9", "mine")
    output = import_from(deployment, url).stdout
    assert not (old / "sprung").exists()
    for remark in (
        "XComs left out (pickled objects or data frames): 3 ('ledger count shape')",
        "confs left out (not plain data): 1",
        "task instances left out (they belong to no run): 1",
        "repeat the import with --fernet-key): 1 ('region')",
        "--overwrite replaces them): 1 ('reports')",
        "users without a usable password",
    ):
        assert remark in output
    assert authenticate(deployment.store, "ada", "", "here") is None
    import_from(deployment, url, "--fernet-key", FERNET_KEY, "--overwrite")
    checks.has_the_same_secrets(deployment, major=3)


def test_users_and_roles_of_1_10_keep_their_passwords_and_their_dags(
    deployment, old, monkeypatch, caplog
):
    url = restore(1, old)
    hashed = bcrypt.hashpw(b"old times", bcrypt.gensalt(4)).decode()
    for row in (
        f"users (username, password, superuser) VALUES ('bo', '{hashed}', 0)",
        "ab_role VALUES (900, 'Finance')",
        "ab_permission SELECT 900, 'can_dag_read' "
        "WHERE 'can_dag_read' NOT IN (SELECT name FROM ab_permission)",
        "ab_view_menu VALUES (900, 'payroll')",
        "ab_permission_view (id, permission_id, view_menu_id) "
        "SELECT 900, id, 900 FROM ab_permission WHERE name = 'can_dag_read'",
        "ab_permission_view_role (permission_view_id, role_id) VALUES (900, 900), (1, 900)",
    ):
        query(url, f"INSERT INTO {row}")
    assert "airflow-lite[bcrypt]" in import_from(deployment, url).stdout
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "bcrypt", None)
        assert authenticate(deployment.store, "bo", "old times", "here") is None
    assert "airflow-lite[bcrypt]" in caplog.text
    assert authenticate(deployment.store, "bo", "old times", "here").roles == ("User",)
    assert authenticate(deployment.store, "bo", "new times" * 20, "here") is None
    with deployment.store.reading() as db:
        assert accounts.custom_roles(db) == {"Finance": [("can_read", "DAG:payroll")]}


def test_airflow_3s_json_logs_become_text_and_links_lead_nowhere(deployment, old):
    url = restore(3, old)
    (old / "private").write_text("not a log")
    for first in old.glob("logs/*ledger/*/*flaky/attempt=1.log"):
        first.write_text(
            '{"timestamp":"2024-01-02T00:00:01Z","level":"error","event":"Failed","logger":"task",'
            '"error_detail":[{"exc_type":"ValueError","exc_value":"no","frames":[]}]}\n'
        )
    for link in list(old.glob("logs/*by_hand/*/*/*.log")):
        link.unlink()
        link.symlink_to(old / "private")
    assert "a link leads out of the log folder" in import_from(deployment, url).stdout
    assert checks.logs_of_a_retried_task(deployment)[0].splitlines() == [
        "[2024-01-02T00:00:01Z] {task} ERROR - Failed",
        "Traceback (most recent call last):",
        "ValueError: no",
    ]


@pytest.mark.parametrize("major", [2, 3])
def test_a_log_folder_that_is_airflows_under_another_name_loses_no_file(deployment, old, major):
    url = restore(major, old)
    untouched = contents(old)
    (deployment.home / "logs").mkdir(exist_ok=True)
    for folder in (old / "logs").iterdir():
        (deployment.home / "logs" / folder.name).symlink_to(folder)
    import_from(deployment, url)
    assert contents(old) == untouched
    assert all(checks.logs_of_a_retried_task(deployment))


def test_tables_that_dags_made_in_airflows_database_are_not_taken_for_its_own(deployment, old):
    url = restore(2, old)
    query(url, "CREATE TABLE users AS SELECT 'customer' AS username, 'x' AS password")
    import_from(deployment, url)
    assert deployment.query("SELECT username FROM account") == [("ada",)]
    url = restore(1, old.with_name("older"))
    query(url, "CREATE TABLE dataset AS SELECT 'iris' AS name")
    import_from(deployment, url)


def test_a_renamed_asset_keeps_the_updates_of_both_its_names(deployment, old):
    url = restore(3, old)
    then = "'2024-01-01 00:00:00.000000'"
    query(url, f"INSERT INTO asset SELECT 9, 'old', uri, '', '', {then}, {then} FROM asset LIMIT 1")
    query(url, f"INSERT INTO asset_event (asset_id, extra, timestamp) VALUES (9, '{{}}', {then})")
    import_from(deployment, url)
    assert deployment.query("SELECT uri FROM dataset_event") == [("file:///apples",)] * 2


@pytest.mark.parametrize("server", ["postgres", pytest.param("mariadb", marks=pytest.mark.slow)])
def test_a_database_server_can_be_both_source_and_target(deployment, old, request, server):
    source, target = (request.getfixturevalue(server).new_database() for _ in range(2))
    _copy_tables(restore(2, old), source)
    deployment.env["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"] = target
    import_from(deployment, source, "--airflow-home", old)
    checks.has_the_same_history(deployment, 2, source)
    checks.has_the_same_secrets(deployment, 2)
    [(position,)] = deployment.query("SELECT last_interval_end FROM dag WHERE dag_id = 'ledger'")
    assert position.replace(tzinfo=position.tzinfo or UTC) == datetime(2024, 1, 4, tzinfo=UTC)


def _copy_tables(sqlite_url, server_url):
    old, new, found = create_engine(sqlite_url), create_engine(database_url(server_url)), MetaData()
    found.reflect(old, only=lambda name, _: "alias" not in name)
    with old.connect() as reader, new.begin() as writer:
        for table in found.tables.values():
            columns = (type(c)(c.name, c.type.as_generic()) for c in table.c)
            copy = Table(table.name, MetaData(), *(_as_text_if_long(c) for c in columns))
            copy.create(writer)
            if rows := reader.execute(select(table)).mappings().all():
                writer.execute(insert(copy), [dict(row) for row in rows])
    new.dispose()


def _as_text_if_long(column):
    if (getattr(column.type, "length", 0) or 0) > 250:
        column.type = Text()
    return column


def test_a_url_that_is_not_airflows_database_is_named_as_such(deployment, tmp_path):
    query(f"sqlite:///{tmp_path}/other.db", "CREATE TABLE other (id INTEGER)")
    for url, complaint in {
        "airflow.db": "as a URL",
        f"sqlite:///{tmp_path}/missing.db": "There is no database",
        f"sqlite:///{tmp_path}/other.db": "none of Airflow's tables",
        f"sqlite:///{deployment.home}/airflow.db": "airflow-lite's own",
    }.items():
        assert complaint in import_from(deployment, url, check=False).stderr


def test_starting_in_airflows_home_changes_nothing_and_points_to_the_import(deployment, old):
    url = restore(2, old)
    untouched = contents(old)
    assert deployment.store
    del deployment.env["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"]
    deployment.env["AIRFLOW_HOME"] = str(old)
    for command in (["scheduler"], ["db", "migrate"], ["db", "import-airflow", url]):
        assert f"db import-airflow {url}" in deployment.cli(*command, check=False).stderr
    assert contents(old) == untouched
