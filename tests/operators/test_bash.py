import time
from datetime import timedelta

import psutil
import pytest

from airflow_lite.core.launch import TOKEN_VARIABLE
from airflow_lite.operators.bash import BashOperator
from airflow_lite.sdk.decorators import task

pytestmark = pytest.mark.usefixtures("dag")


def bash(command, **options):
    return BashOperator(task_id="bash", bash_command=command, **options)


@pytest.mark.parametrize(
    ("command", "options", "expected"),
    [
        ("echo one; echo {{ ds }}", {}, "2024-01-01"),
        ("echo to stderr >&2", {}, "to stderr"),
        (r"printf 'caf\xe9'", {}, r"caf\xe9"),
        (r"printf '\xd6\xd0'", {"output_encoding": "gbk"}, "中"),
        ("echo 41", {"output_processor": lambda line: int(line) + 1}, 42),
        ("echo $DAY-$OUTER", {"env": {"DAY": "{{ ds }}"}}, "2024-01-01-"),
        ("echo $N-$OUTER", {"env": {"N": 1}, "append_env": True}, "1-set"),
        (f"echo $AIRFLOW_CTX_TASK_ID ${TOKEN_VARIABLE}", {"env": {}}, "bash mark"),
        ("pwd", {"cwd": "/"}, "/"),
        ("echo unwanted", {"xcom_push": False}, None),
        pytest.param(f"# {'x' * 200_000}\necho long", {}, "long", id="too long for an argument"),
    ],
)
def test_the_result_is_the_last_line(result, monkeypatch, command, options, expected):
    monkeypatch.setenv("OUTER", "set")
    monkeypatch.setenv(TOKEN_VARIABLE, "mark")
    assert result(bash(command, **options)) == expected


@pytest.mark.parametrize(
    ("command", "options", "state", "error"),
    [
        ("exit 3", {}, "failed", "exit code 3"),
        ("kill -9 $$", {}, "failed", "signal 9"),
        ("true", {"cwd": "/no/such"}, "failed", "/no/such"),
        ("exit 99", {}, "skipped", ""),
        ("exit 99", {"skip_on_exit_code": None}, "failed", "exit code 99"),
        ("exit 2", {"skip_on_exit_code": [1, 2]}, "skipped", ""),
        ("exit 7", {"skip_exit_code": 7}, "skipped", ""),
    ],
)
def test_the_exit_code_decides_the_state(launch, command, options, state, error):
    outcome = launch(bash(command, **options))
    assert outcome.state == state
    assert error in (outcome.error or "")


def test_a_timeout_ends_the_whole_process_group(launch, tmp_path):
    command = f"sleep 600 & echo $! > {tmp_path}/pid; wait"
    outcome = launch(bash(command, execution_timeout=timedelta(seconds=1)))
    assert "AirflowTaskTimeout" in outcome.error
    pid = int((tmp_path / "pid").read_text())
    with pytest.raises(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
        raise psutil.NoSuchProcess(pid)


def test_it_can_be_executed_by_hand_without_a_context():
    assert bash("echo by hand").execute(None) == "by hand"


def test_a_decorated_function_returns_a_command_that_is_rendered(result):
    @task.bash
    def show(name, ds_nodash=None):
        return f"echo {name} {ds_nodash} {{{{ ds }}}}"

    assert result(show("load.sh")) == "load.sh 20240101 2024-01-01"
