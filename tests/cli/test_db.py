import csv
import gzip
import sqlite3
from contextlib import closing

import pytest

CLEAN = "db clean --clean-before-timestamp now"
DAILY = """
first, last = datetime(2024, 1, 1), datetime(2024, 1, 4)
with DAG("daily", schedule="@daily", start_date=first, end_date=last):
    PythonOperator(task_id="t", python_callable=lambda ds: note("ran", ds) or ds)
"""


@pytest.fixture
def anywhere(bare, database_url):
    bare.deployment.env["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"] = database_url
    assert bare.deployment.store
    return bare


def test_cleaning_archives_old_runs_and_catchup_does_not_repeat_them(anywhere):
    deployment = anywhere.deployment
    deployment.add_dag("daily", DAILY)
    deployment.start()
    deployment.wait_for_runs("daily", 4)
    assert "dag_run       | 3" in anywhere.out(f"{CLEAN} --dry-run")
    anywhere.error(CLEAN)
    assert len(deployment.run_states("daily")) == 4

    anywhere.out(f"{CLEAN} --yes")

    assert deployment.query("SELECT value FROM xcom") == []
    assert len(list(deployment.home.glob("logs/dag_id=daily/*"))) == 1
    [archive] = deployment.home.glob("archive/*/dag_run.csv.gz")
    with gzip.open(archive, "rt") as file:
        archived = sorted(row["run_id"][11:21] for row in csv.DictReader(file))
    assert archived == ["2024-01-01", "2024-01-02", "2024-01-03"]
    deployment.add_dag("daily", DAILY.replace("1, 4", "1, 5"))
    deployment.wait_for_runs("daily", 2)
    assert sorted(deployment.notes("ran")) == [f"2024-01-0{day}" for day in range(1, 6)]
    anywhere.out("db drop-archived -y")
    assert not archive.exists()


def test_cleaning_keeps_backfilled_runs_that_the_schedule_has_not_reached(shop):
    shop.out("backfill shop -s 20240102 -e 20240103 -m")
    shop.out(f"{CLEAN} -y --skip-archive")
    assert shop.deployment.run_states("shop") == ["success", "success"]
    assert not (shop.deployment.home / "archive").exists()
    assert "Did you mean 'xcom'?" in shop.error(f"{CLEAN} -t xcoms")


def test_a_reset_asks_and_then_empties_the_database(anywhere):
    anywhere.out("variables set a b")
    anywhere.error("resetdb")
    assert anywhere.out("variables get a") == "b"
    anywhere.out("resetdb -y")
    assert anywhere.rows("variables list") == []
    anywhere.out("db reset -y --skip-init")
    assert "not set up" in anywhere.error("db check-migrations -t 0")


def test_apache_airflows_database_is_not_reset(bare):
    with closing(sqlite3.connect(bare.deployment.home / "airflow.db")) as db:
        db.executescript("CREATE TABLE dag_run (id); CREATE TABLE task_instance (id);")
        assert "left untouched" in bare.error("db reset -y")
        assert len(db.execute("SELECT name FROM sqlite_master").fetchall()) == 2


def test_a_backup_is_a_working_database_and_replaces_no_file(airflow):
    airflow.out("variables set a b")
    airflow.out("db backup copy.db")
    airflow.out("variables set a c")
    assert "File exists" in airflow.error("db backup copy.db")
    url = f"sqlite:///{airflow.deployment.home}/copy.db"
    assert airflow.out("variables get a", AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=url) == "b"


def test_the_shell_is_the_databases_own_client(airflow):
    client = airflow.deployment.write("bin/sqlite3", '#!/bin/sh\necho "$@"\n')
    assert "sqlite3, is not installed" in airflow.error("db shell", PATH=str(client.parent / "x"))
    client.chmod(0o755)
    assert airflow.out("db shell", PATH=str(client.parent)).endswith("/airflow.db")


def test_a_password_in_the_query_of_a_url_is_not_printed(bare, tmp_path):
    url = f"postgresql://me@/name?host={tmp_path}&password=s3cr3t"
    asked = bare.run("db reset", AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=url).stderr
    refused = bare.error(f"db import-airflow {url}")
    for text in (asked, refused):
        assert "me:***@" in text
        assert "s3cr3t" not in text
