"""Promise 6: edits are noticed at once, and no file delays another."""

import pytest

from airflow_lite.parsing.refresh import parse_paths
from tests.support.waiting import wait_for

HEALTHY = """
with DAG({!r}, **ONCE):
    BashOperator(task_id="a", bash_command="true")
"""


@pytest.fixture
def parse(deployment, monkeypatch):
    for name, value in (deployment.env | {"AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "1"}).items():
        monkeypatch.setenv(name, value)

    def parse(content):
        (path := deployment.home / "dags/file.py").write_bytes(content)
        [report] = parse_paths(deployment.store, path)
        return report

    return parse


@pytest.mark.parametrize(
    ("statement", "message", "line"),
    [
        ("1 / 0", "ZeroDivisionError", 2),
        ("def broken(", "SyntaxError", 2),
        ("import sys; sys.exit(0)", "must not call exit", 2),
        ("import time; time.sleep(600)", "dagbag_import_timeout", 2),
        ("import os; os._exit(3)", "exited with code 3", None),
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV", None),
        ("input()", "EOFError", 2),
    ],
)
def test_a_broken_file_is_an_error_with_its_place(parse, statement, message, line):
    report = parse(f"from airflow import DAG\n{statement}\n".encode())
    assert message in report.error and "file.py" in report.error
    assert report.error_line == line


@pytest.mark.parametrize(("encoding", "header"), [("utf-8-sig", ""), ("gbk", "# coding: gbk\r\n")])
def test_a_file_as_windows_saves_it_loads(parse, encoding, header):
    text = f"{header}from airflow import DAG\r\ndag = DAG('订单', schedule=None)\r\n"
    assert [spec.dag_id for spec in parse(text.encode(encoding)).dags] == ["订单"]


def test_a_utf_16_file_is_named_as_such(parse):
    assert "UTF-16" in parse("from airflow import DAG\n".encode("utf-16")).error


def test_files_that_hang_delay_no_other(deployment):
    deployment.env["AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT"] = "600"
    for number in range(6):
        deployment.add_dag(f"a{number}", "time.sleep(600)")
    deployment.add_dag("healthy", HEALTHY.format("healthy"))
    deployment.start()
    assert deployment.wait_for_runs("healthy") == ["success"]


def test_new_edited_and_deleted_files_are_noticed_without_polling(deployment):
    for key in ("DAG_DIR_LIST_INTERVAL", "MIN_FILE_PROCESS_INTERVAL"):
        deployment.env[f"AIRFLOW__SCHEDULER__{key}"] = "3600"

    def wait_for_dags(*dag_ids):
        query = "SELECT dag_id FROM dag WHERE is_active ORDER BY dag_id"
        wait_for(lambda: [row[0] for row in deployment.query(query)] == list(dag_ids), dag_ids)

    deployment.write("plugins/names.py", "NAME = 'from_module'")
    deployment.add_dag("a", HEALTHY.format("a"))
    deployment.start()
    deployment.wait_for_runs("a")
    path = deployment.add_dag("team/b", "from names import NAME\ndag = DAG(NAME, schedule=None)")
    wait_for_dags("a", "from_module")
    deployment.write("plugins/names.py", "NAME = 'edited'")
    wait_for_dags("a", "edited")
    path.unlink()
    wait_for_dags("a")


def test_a_duplicate_id_names_both_files_and_passes_on_when_one_goes(deployment):
    first = deployment.add_dag("first", HEALTHY.format("same"))
    deployment.start()
    deployment.wait_for_runs("same")
    second = deployment.add_dag("second", HEALTHY.format("same"))
    [(error,)] = wait_for(lambda: deployment.query("SELECT stacktrace FROM import_error"))
    assert str(first) in error and str(second) in error
    first.unlink()
    wait_for(
        lambda: deployment.query("SELECT fileloc FROM dag WHERE is_active") == [(str(second),)]
    )


def test_lambdas_sets_and_a_moving_start_date_make_no_new_version(deployment):
    deployment.add_dag(
        "restless",
        """
        with DAG("restless", start_date=datetime.now(), schedule="@daily", tags={"a", "b", "c"}):
            task(lambda *_: 1, task_id="a")({"x", "y"}, object())
    """,
    )
    for _ in range(3):
        deployment.cli("dags", "list")
    assert deployment.query("SELECT COUNT(*) FROM dag_version") == [(1,)]
