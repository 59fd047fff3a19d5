import os
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from airflow_lite import __version__
from airflow_lite.cli.reference import documents
from tests.support.deployment import AIRFLOW
from tests.support.waiting import free_port, wait_for

CHECKOUT = Path(__file__).parents[2]
HEAVY = {"sqlalchemy", "rich", "alembic", "flask", "pendulum", "jinja2", "airflow_lite.sdk"}


def modules_after(arguments, env):
    script = f"import sys; from airflow_lite.cli.app import run; run({arguments}); "
    script += "print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    return set(done.stderr.split())


@pytest.mark.parametrize("path", documents())
def test_generated_files_are_current(path):
    assert (CHECKOUT / path).read_text() == documents()[path], "Run `make docs`."


def test_version_is_one_line_and_makes_no_home(bare, tmp_path):
    assert bare.out("version", AIRFLOW_HOME=str(tmp_path / "new")) == f"airflow-lite {__version__}"
    assert not (tmp_path / "new").exists()


def test_commands_import_only_what_they_use(shop):
    env = shop.deployment.env
    for arguments in (["version"], ["--help"]):
        assert modules_after(arguments, env) & (HEAVY | {"click"}) == {"click"}
    assert modules_after(["dags", "list"], env) & HEAVY == {"sqlalchemy"}


def test_racing_first_commands_make_one_private_home(deployment, tmp_path):
    home = tmp_path / "new"
    env = {"PATH": deployment.env["PATH"], "AIRFLOW_HOME": str(home)}
    racers = [
        subprocess.Popen([AIRFLOW, "dags", "list"], env=env, stdout=subprocess.DEVNULL)
        for _ in range(4)
    ]
    assert [racer.wait() for racer in racers] == [0] * 4
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert (home / "dags").is_dir()
    assert (home / "airflow.cfg").read_text() == documents()["airflow.cfg.example"]
    modes = {key.name: stat.S_IMODE(key.stat().st_mode) for key in (home / "keys").iterdir()}
    assert modes == {"fernet.key": 0o600, "secret.key": 0o600}


@pytest.mark.parametrize(
    ("line", "code", "expected"),
    [
        ("dgas list", 2, "Did you mean 'dags'?"),
        ("list_dag", 2, "Did you mean 'list_dags'?"),
        ("dags tigger shop", 2, "Did you mean 'trigger'?"),
        ("dags trigger shop --run-di x", 2, "--run-id"),
        ("dags trigger", 2, "Missing argument 'DAG_ID'"),
        ("dags trigger shpo", 1, "Did you mean 'shop'?"),
        ("dags trigger shop -c [1]", 1, "--conf must be a JSON object"),
        ("tasks test shop laod 20240101", 1, "Did you mean 'load'?"),
        ("dags backfill shop -s 2024-02-30", 1, "is not a date"),
        ("dags backfill shop -s 20240101 --disable-retry", 1, "--disable-retry is not supported"),
        ("dags trigger shop -e 9999-12-31T23:59", 1, "too far out"),
        ("dag-processor", 1, "The scheduler parses DAG files itself."),
        ("variables import nowhere.json", 1, "nowhere.json: No such file"),
        ("variables set \udcff x", 1, "printable"),
        ("dags state \udcff 20240101", 1, "not UTF-8"),
    ],
)
def test_a_mistake_is_one_line_with_the_fix(shop, line, code, expected):
    done = shop.run(line)
    assert (done.returncode, done.stdout) == (code, "")
    [message] = done.stderr.splitlines()
    assert expected in message


def test_a_mistyped_setting_stops_the_command(airflow):
    error = airflow.error("pools list", AIRFLOW__CORE__PARALELISM="4")
    assert "Did you mean AIRFLOW__CORE__PARALLELISM?" in error


def test_a_missing_database_names_the_command_that_makes_it(bare):
    assert "db migrate" in bare.error("variables list")
    assert "db migrate" in bare.error("db check")
    bare.out("initdb")
    assert bare.out("checkdb") == "Connection successful."


def test_an_unavailable_database_is_one_line_without_its_password(bare):
    url = f"postgresql://me:made-up@127.0.0.1:{free_port()}/none"
    error = bare.error("pools list", AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=url)
    assert "sql_alchemy_conn" in error
    for line in ("info", "info -o json", "config list"):
        assert "made-up" not in bare.out(line, AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=url) + error


def test_a_closed_pipe_is_quiet(airflow):
    reader, writer = os.pipe()
    os.close(reader)
    for line in (["pools", "list"], ["variables", "get", "x", "-d", "y"]):
        env = airflow.deployment.env
        done = subprocess.run([AIRFLOW, *line], env=env, stdout=writer, stderr=subprocess.PIPE)
        assert done.stderr == b""
    os.close(writer)


def test_a_terminal_shows_stored_text_as_it_is(airflow):
    airflow.out("pools set p 1 '[bold]x[/oops] \x1b[2J'")
    ours, theirs = os.openpty()
    env = airflow.deployment.env | {"COLUMNS": "120"}
    subprocess.run([AIRFLOW, "pools", "get", "p"], env=env, stdout=theirs, check=True)
    assert r"[bold]x[/oops] \x1b[2J" in os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)


def test_the_shell_completes_commands_and_dag_ids(shop):
    def complete(*words):
        line = {"COMP_WORDS": " ".join(["airflow", *words]), "COMP_CWORD": str(len(words))}
        return shop.out("", _AIRFLOW_COMPLETE="bash_complete", **line)

    shop.out("dags list")
    assert "_AIRFLOW_COMPLETE" in shop.out("completion bash")
    assert complete("dags", "unp") == "plain,unpause"
    assert complete("dags", "trigger", "sh") == "plain,shop"


def test_a_scheduler_detaches_once_and_removes_its_pid_file(airflow):
    home = airflow.deployment.home
    airflow.error("jobs check")
    airflow.out("scheduler -D")
    process = psutil.Process(int((home / "airflow-scheduler.pid").read_text()))
    assert f"running already, as {process.pid}" in airflow.error("scheduler -D")
    wait_for(lambda: airflow.run("jobs check --job-type SchedulerJob --local").returncode == 0)
    airflow.error("jobs check --hostname elsewhere")
    assert "Stop the " in airflow.error("db reset -y")
    process.terminate()
    wait_for(lambda: not (home / "airflow-scheduler.pid").exists())
    assert "The scheduler has stopped." in (home / "airflow-scheduler.log").read_text()
    assert "SchedulerJob" in airflow.out("dags list-jobs --state success")


def test_config_shows_values_and_sources_and_lints(bare):
    bare.deployment.write("airflow.cfg", "[core]\ndag_concurrency = 3\n[shop]\napi_key = made-up\n")
    assert bare.out("config get-value core max_active_tasks_per_dag") == "3"
    assert bare.out("config get-value shop api_key") == "made-up"
    assert "'core parallelism'" in bare.error("config get-value core paralelism")
    listed = bare.out("config list -s")
    assert "airflow.cfg\nmax_active_tasks_per_dag = 3" in listed
    assert "api_key = ***" in listed
    linted = bare.run("config lint", AIRFLOW__CORE__PARALLELISM="x", AIRFLOW__SMTP__SMTP_HOTS="y")
    assert (linted.returncode, len(linted.stdout.splitlines())) == (1, 2)
