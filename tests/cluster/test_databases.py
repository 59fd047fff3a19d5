import os
import resource
import select
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert, text
from sqlalchemy.exc import DBAPIError

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.store import database, jobs, tables, variables
from airflow_lite.store.database import Store, Unavailable
from airflow_lite.store.engine import database_url
from airflow_lite.store.retry import retried
from airflow_lite.store.silence import Silences
from tests.support.deployment import AIRFLOW
from tests.support.machines import Machines
from tests.support.waiting import wait_for


@pytest.mark.parametrize(
    ("scheme", "driver"),
    [
        ("postgres", "postgresql+psycopg"),
        ("postgresql+psycopg2", "postgresql+psycopg"),
        ("mysql", "mysql+pymysql"),
        ("mysql+mysqldb", "mysql+pymysql"),
        ("mariadb+mariadbconnector", "mysql+pymysql"),
    ],
)
def test_urls_are_taken_as_airflow_users_write_them(scheme, driver):
    assert database_url(f"{scheme}://me:secret@127.0.0.1/airflow").drivername == driver


@pytest.mark.parametrize(("scheme", "module"), [("mysql", "pymysql"), ("postgres", "psycopg")])
def test_a_missing_driver_names_its_extra(monkeypatch, scheme, module):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, "airflow_lite.store.servers.postgresql", raising=False)
    settings = Settings({"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"{scheme}://127.0.0.1/airflow"})
    with pytest.raises(UserError, match=rf"airflow-lite\[{scheme}\]"):
        Store(settings)


def test_a_server_keeps_case_microseconds_and_long_text(server, machines):
    store = machines.add().store
    names, value = ["key", "KEY", "key ", "kéy", "🔑"], "é🙂" * 50_000
    moment = datetime(2040, 1, 2, 3, 4, 5, 678901, UTC)
    with store.writing() as db:
        for name in names:
            variables.put(db, variables.VariableRecord(name, name, value), store.cipher)
        db.execute(insert(tables.log).values(dttm=moment, event="test"))
    with store.reading() as db:
        found = [variables.find(db, name, store.cipher) for name in names]
        assert found == [(name, name, value) for name in names]
        assert db.scalar(tables.log.select().with_only_columns(tables.log.c.dttm)) == moment


@pytest.mark.parametrize(("revision", "advice"), [("0000", "db migrate"), ("9999", "newer")])
def test_a_schema_of_another_version_is_explained(server, machines, revision, advice):
    machine = machines.add()
    machine.query("UPDATE airflow_lite_version SET version_num = :r", r=revision)
    with pytest.raises(UserError, match=advice):
        Store.open(Settings(machine.env))


def test_migrations_that_start_together_both_succeed(server, machines):
    racers = [subprocess.Popen([AIRFLOW, "db", "migrate"], env=machines.add().env) for _ in "ab"]
    assert [racer.wait() for racer in racers] == [0, 0]


def test_the_loser_of_a_deadlock_is_repeated(server, machines):
    machine = machines.add()
    machine.query("INSERT INTO slot_pool (pool, slots) VALUES ('a', 0), ('b', 0)")
    both_hold_one, attempts = threading.Barrier(2), []
    grow = text("UPDATE slot_pool SET slots = slots + 1 WHERE pool = :pool")

    @retried
    def grow_both(order):
        attempts.append(order)
        with machine.store.writing() as db:
            db.execute(grow, {"pool": order[0]})
            if attempts.count(order) == 1:
                both_hold_one.wait()
            db.execute(grow, {"pool": order[1]})

    with ThreadPoolExecutor() as threads:
        list(threads.map(grow_both, ["ab", "ba"]))
    assert len(attempts) > 2
    assert machine.query("SELECT slots FROM slot_pool WHERE pool IN ('a', 'b')") == [(2,), (2,)]


def test_a_connection_that_drops_before_the_commit_is_retried_but_not_during_it(machines):
    machine, attempts = machines.add(), []

    def drop(db):
        pid = db.connection.driver_connection.info.backend_pid
        machine.query("SELECT pg_terminate_backend(:pid, 10000)", pid=pid)

    @retried
    def act(drops_at):
        attempts.append(drops_at)
        with machine.store.writing() as db:
            for moment in ("statement", "commit"):
                db.execute(text("SELECT 1"))
                if moment == drops_at and attempts.count(drops_at) == 1:
                    drop(db)

    act("statement")
    with pytest.raises(Unavailable):
        act("commit")
    assert attempts == ["statement", "statement", "commit"]


def test_a_faulty_statement_is_not_taken_for_an_outage(server, machines):
    with pytest.raises(DBAPIError) as raised:
        machines.add().query("SELECT missing FROM job")
    assert not isinstance(raised.value, Unavailable)


def test_postgresql_rings_the_bells_of_other_machines(machines):
    here, there = machines.add().store, machines.add().store
    with closing(here.doorbell("scheduler")) as bell:
        assert select.select([bell], [], [], 30)[0], "it rings once it listens"
        bell.silence()
        there.ring("scheduler")
        assert select.select([bell], [], [], 30)[0]


def test_postgresql_rings_a_process_that_has_a_thousand_files_open(machines):
    store, rung = machines.add().store, threading.Event()
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2048), limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1024):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        stack.callback(store.server.relay("supervisor", store.machine, rung.set))
        assert rung.wait(20)
        rung.clear()
        store.server.announce("supervisor", "another machine")
        assert rung.wait(20)


def test_a_machine_whose_clock_is_ahead_sees_the_leader_alive(server, machines, monkeypatch):
    leader = jobs.Job.begin(machines.add().store, jobs.SCHEDULER)
    assert leader.try_to_lead()
    ahead = machines.add().store
    ahead.clock = lambda: datetime.now(UTC) + timedelta(hours=1)
    monkeypatch.setattr(database, "utcnow", ahead.clock)
    standby = jobs.Job.begin(ahead, jobs.SCHEDULER)
    jobs.bury_dead(ahead)
    assert not standby.try_to_lead()


def test_silence_counts_only_while_it_is_watched(monkeypatch):
    now = [0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    silences, beat = Silences(), datetime(2024, 1, 1)

    def look(at, heartbeats):
        now[0] = at
        return silences.longer_than(5, heartbeats)

    assert not look(0, {1: beat, 2: beat})
    assert not look(1000, {1: beat, 2: beat}), "the database was away meanwhile"
    assert not look(1002, {1: beat, 2: beat + timedelta(seconds=1)})
    assert look(1004, {1: beat, 2: beat + timedelta(seconds=1)}) == {1}


def test_a_database_restart_costs_no_running_task(server, machines):
    machines.add_dag(
        "long",
        """
        with DAG("long", **ONCE):
            task(lambda: hold("ends"), task_id="ends_meanwhile")()
            task(lambda: hold("stays"), task_id="stays")() >> task(lambda: 1, task_id="after")()
        """,
    )
    machine = machines.add()
    machine.start()
    machine.wait_for_notes("stays"), machine.wait_for_notes("ends")
    server.stop()
    try:
        machine.release("ends")
        wait_for(lambda: "not available" in (machine.home / "services.out").read_text())
    finally:
        server.start()
    machine.release("stays")
    assert machine.wait_for_runs("long") == ["success"]
    assert set(machine.task_states("long").values()) == {"success 1"}


def test_connections_do_not_grow_with_tasks(machines):
    machines.add_dag(
        "wide",
        """
        def work():
            Variable.set("key", "value")
            hold("work")

        with DAG("wide", **ONCE):
            for number in range(16):
                PythonOperator(task_id=f"t{number}", python_callable=work)
        """,
    )
    machine = machines.add()
    machine.start()
    machine.wait_for_notes("work", 16)
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    assert machine.query(f"SELECT count(*) FROM pg_stat_activity WHERE {others}")[0][0] <= 5


def test_a_result_too_large_for_mysql_fails_its_task_alone(tmp_path, mariadb):
    with closing(Machines(tmp_path, mariadb.new_database())) as machines:
        machines.add_dag(
            "big",
            """
            with DAG("big", **ONCE):
                task(lambda: "x" * 20_000_000, task_id="big")()
                task(lambda: "x" * 2_000_000, task_id="fits")()
            """,
        )
        machine = machines.add()
        machine.start()
        machine.wait_for_runs("big")
        assert machine.task_states("big") == {"big": "failed 1", "fits": "success 1"}
        assert "max_allowed_packet" in machine.log_of("big", "big")


def test_a_result_that_no_column_can_hold_fails_its_task_alone(server, machines):
    machines.add_dag(
        "odd",
        """
        with DAG("odd", **ONCE):
            task(lambda: {"k" * 600: 1}, task_id="long_key", multiple_outputs=True)()
            task(lambda ti: ti.xcom_push("k" * 600, 1), task_id="long_push")()
            task(lambda: "nul \\\\0 and \\\\ud800", task_id="odd_text")()
        """,
    )
    machine = machines.add()
    machine.start()
    machine.wait_for_runs("odd")
    states = {"long_key": "failed 1", "long_push": "failed 1", "odd_text": "success 1"}
    assert machine.task_states("odd") == states
