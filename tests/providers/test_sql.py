"""SQL on SQLite, PostgreSQL and MariaDB."""

import json
from pathlib import Path
from urllib.parse import quote

import psycopg
import pymysql
import pytest
from cryptography.fernet import Fernet
from psycopg import sql

from tests.providers.pipeline import PASSWORD
from tests.support.waiting import free_port


@pytest.fixture(scope="module")
def accounts(postgres, mariadb):
    """On each server, the user `etl` may do anything, with the right password."""
    with psycopg.connect(postgres.url(), autocommit=True) as db:
        db.execute(sql.SQL("CREATE ROLE etl LOGIN SUPERUSER PASSWORD {}").format(PASSWORD))
        rules = Path(db.execute("SHOW hba_file").fetchone()[0])
        rules.write_text("host all etl 127.0.0.1/32 scram-sha-256\n" + rules.read_text())
        db.execute("SELECT pg_reload_conf()")
    with pymysql.connect(host="127.0.0.1", port=mariadb.port, user="root") as db:
        db.cursor().execute("GRANT ALL ON *.* TO etl@localhost IDENTIFIED BY %s", [PASSWORD])


@pytest.fixture
def pipeline(pipeline, accounts, postgres, mariadb):
    """One Connection is a URI in the database, and the others are JSON in the environment."""
    uri = postgres.new_database().replace("postgres@", f"etl:{quote(PASSWORD, safe='')}@")
    pipeline.cli("connections", "add", "pg", "--conn-uri", uri)
    schema = mariadb.new_database().rpartition("/")[2]
    pipeline.connect(
        "my", "mysql", port=mariadb.port, login="etl", password=PASSWORD, schema=schema
    )
    pipeline.connect("lite", "sqlite", host=str(pipeline.home / "data.db"))
    return pipeline


def test_operators_sensors_hooks_and_transfers_work_on_each_database(pipeline):
    pipeline.write("dags/fill.sql", "INSERT INTO sales VALUES ('{{ ds }}', {{ params.amount }})")

    pipeline.run("""
        from airflow.hooks.base import BaseHook
        from airflow.providers.common.sql.operators.generic_transfer import GenericTransfer
        from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator as Run
        from airflow.providers.common.sql.operators.sql import SQLValueCheckOperator
        from airflow.providers.common.sql.sensors.sql import SqlSensor

        TABLE = "CREATE TABLE {} (day VARCHAR(10), amount INTEGER)"

        @task
        def read(conn_id):
            hook = BaseHook.get_connection(conn_id).get_hook()
            hook.insert_rows("copied", [("naïve", 0)])
            rows = hook.get_records("SELECT day, amount FROM copied ORDER BY amount")
            return [type(hook).__name__, *map(list, rows)]

        with DAG("pipeline", **ONCE):
            for amount, (here, to) in enumerate([("lite", "pg"), ("pg", "my"), ("my", "lite")], 1):
                create = Run(task_id=f"create_{here}", conn_id=here, sql=TABLE.format("sales"))
                fill = Run(
                    task_id=f"fill_{here}", conn_id=here, sql="fill.sql", params={"amount": amount}
                )
                wait = SqlSensor(
                    task_id=f"wait_{here}", conn_id=here, sql="SELECT count(*) FROM sales",
                    poke_interval=0.2,
                )
                check = SQLValueCheckOperator(
                    task_id=f"check_{here}", conn_id=here, sql="SELECT amount FROM sales",
                    pass_value=amount,
                )
                copy = GenericTransfer(
                    task_id=f"copy_{here}", source_conn_id=here, sql="SELECT * FROM sales",
                    destination_conn_id=to, destination_table="copied",
                    preoperator=TABLE.format("copied"),
                )
                create >> [fill, wait]
                wait >> check >> copy >> read.override(task_id=f"read_{to}")(to)
    """)

    assert pipeline.result("read_pg") == ["PostgresHook", ["naïve", 0], ["2024-01-01", 1]]
    assert pipeline.result("read_my") == ["MySqlHook", ["naïve", 0], ["2024-01-01", 2]]
    assert pipeline.result("read_lite") == ["SqliteHook", ["naïve", 0], ["2024-01-01", 3]]


def test_old_paths_and_dropped_operators_keep_their_arguments(pipeline):
    pipeline.run("""
        from airflow.hooks.mysql_hook import MySqlHook
        from airflow.hooks.postgres_hook import PostgresHook
        from airflow.operators.mysql_operator import MySqlOperator
        from airflow.operators.sqlite_operator import SqliteOperator
        from airflow.providers.postgres.operators.postgres import PostgresOperator
        from airflow.sensors.sql_sensor import SqlSensor

        class Counting(MySqlOperator):
            def execute(self, context):
                assert isinstance(self.hook, MySqlHook)
                return MySqlHook(mysql_conn_id=self.mysql_conn_id).get_first(self.sql)[0]

        @task.sql(conn_id="lite")
        def decorated():
            return "SELECT '{{ ds }}'"

        with DAG("pipeline", default_args={"mysql_conn_id": "my"}, **ONCE) as dag:
            PostgresOperator(
                task_id="pg", postgres_conn_id="{{ 'pg' }}", database="postgres", autocommit=True,
                sql="SELECT current_database(), current_setting('search_path'), %(n)s",
                parameters={"n": 7}, runtime_parameters={"search_path": "ods, public"},
            )
            MySqlOperator(task_id="my", database="mysql", sql=["SELECT 1", "SELECT database()"])
            SqliteOperator(task_id="lite", sqlite_conn_id="lite", sql="SELECT ?", parameters=[3])
            SqlSensor(task_id="wait", conn_id="my", sql="SELECT 1")
            SqlSensor(task_id="deferred", conn_id="pg", sql="SELECT 1", deferrable=True)
            Counting(task_id="subclass", sql="SELECT 5")
            decorated()

            @task
            def elsewhere():
                hook = PostgresHook("pg", schema="postgres")
                return hook.get_first("SELECT current_database()")[0]

            elsewhere()

            @task
            def compare(pg, my, lite, decorated):
                return [[list(row) for row in rows] for rows in (pg, my[-1], lite, decorated)]

            compare(*(dag.get_task(name).output for name in ("pg", "my", "lite", "decorated")))
    """)

    assert pipeline.result("subclass") == 5
    assert pipeline.result("elsewhere") == "postgres"
    assert pipeline.result("compare") == [
        [["postgres", "ods, public", 7]],
        [["mysql"]],
        [[3]],
        [["2024-01-01"]],
    ]


def test_a_failure_has_its_cause_in_the_log_and_is_retried(pipeline, postgres, mariadb):
    causes = {
        "pg_refused": "Connection refused",
        "my_refused": "Can't connect",
        "pg_denied": "password authentication failed",
        "my_denied": "Access denied",
        "pg": 'relation "absent" does not exist',
        "my": "absent' doesn't exist",
        "lite": "no such table: absent",
        "undefined": "The conn_id `undefined` isn't defined",
        "lacking": "airflow-lite providers install oracle",
    }
    for name, kind, server in (("pg", "postgres", postgres), ("my", "mysql", mariadb)):
        pipeline.connect(f"{name}_refused", kind, port=free_port(), login="etl", password=PASSWORD)
        pipeline.connect(f"{name}_denied", kind, port=server.port, login="etl", password="not-it")
    pipeline.connect("lacking", "oracle")

    states = pipeline.run(
        f"""
        from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

        with DAG("pipeline", default_args={{"retries": 1, "retry_delay": 0}}, **ONCE):
            for name in {list(causes)}:
                SQLExecuteQueryOperator(task_id=name, conn_id=name, sql="SELECT * FROM absent")
        """,
        failing=causes,
    )

    assert set(states.values()) == {"failed 2"}
    for name, cause in causes.items():
        assert pipeline.log(name).count(cause) >= 2, pipeline.log(name)


def test_a_password_is_masked_in_logs_rendered_fields_and_errors(pipeline):
    pipeline.run(
        """
        from airflow.providers.mysql.hooks.mysql import MySqlHook
        from airflow.providers.postgres.hooks.postgres import PostgresHook

        @task
        def careless(given):
            for hook in PostgresHook("pg"), MySqlHook("my"):
                connection = hook.get_connection(hook.get_conn_id())
                print("seen", given, [given], hook.get_uri(), connection.as_json())
            raise ValueError(f"cannot log in with {given}")

        with DAG("pipeline", **ONCE):
            careless("{{ conn.pg.password }}")
        """,
        failing=["careless"],
    )

    shown = pipeline.everything_shown()
    assert "seen *** ['***'] postgresql" in shown
    assert "cannot log in with ***" in shown
    assert [line for line in shown.splitlines() if "p@ss" in line or "p%40ss" in line] == []


def test_any_password_logs_in_after_an_export_and_a_new_key(pipeline, mariadb):
    passwords = [" lead trail ", "{{ ds }}{% x", "100%s %(a)s", "密码🙂ñ", "a\nbreak", 12345678]
    with pymysql.connect(host="127.0.0.1", port=mariadb.port, user="root") as db:
        for number, password in enumerate(map(str, passwords)):
            grant = f"GRANT ALL ON *.* TO odd{number}@localhost IDENTIFIED BY %s"
            db.cursor().execute(grant, [password])
    place = {"conn_type": "mysql", "host": "127.0.0.1", "port": mariadb.port, "schema": "mysql"}
    logins = {
        f"odd{number}": place | {"login": f"odd{number}", "password": password}
        for number, password in enumerate(passwords)
    }
    pipeline.connect("digits", **logins.pop("odd5"))
    old, new = (Fernet.generate_key().decode() for _ in range(2))
    pipeline.cli("connections", "delete", "pg")
    for keys, *command in (
        (old, "connections", "import", pipeline.write("in.json", json.dumps(logins))),
        (old, "connections", "export", pipeline.home / "out.env"),
        (old, "connections", "import", pipeline.home / "out.env", "--overwrite"),
        (f"{new},{old}", "rotate-fernet-key"),
    ):
        pipeline.env["AIRFLOW__CORE__FERNET_KEY"] = keys
        pipeline.cli(*command)
    pipeline.env["AIRFLOW__CORE__FERNET_KEY"] = new

    pipeline.run(f"""
        from airflow.sdk import BaseHook

        @task
        def log_in(conn_id):
            hook = BaseHook.get_hook(conn_id)
            hook.get_conn().close()
            hook.get_sqlalchemy_engine().connect().close()
            print("seen", hook.connection.password, hook.get_uri())

        with DAG("pipeline", **ONCE):
            log_in.expand(conn_id={[*logins, "digits"]})
    """)

    assert pipeline.log("log_in").count("seen *** mysql") == len(passwords)
    assert pipeline.log("log_in").count(":***@") == len(passwords)
