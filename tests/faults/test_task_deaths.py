"""A task that dies, hangs or is stopped is an ordinary try, and leaves nothing behind."""

from contextlib import closing

import psutil
import pytest

from tests.support.deployment import Deployment
from tests.support.waiting import wait_for

DETACHING = """
def work():
    subprocess.run(f"setsid sleep 600 & echo $! >> {HOME}/detached.notes", shell=True)
    hold("work")
"""


def is_gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_task_uses_one_retry_fires_each_callback_once_and_says_why(deployment):
    deployment.add_dag(
        "killed",
        """
        with DAG("killed", **ONCE):
            PythonOperator(
                task_id="a",
                python_callable=lambda: os.kill(os.getpid(), signal.SIGKILL),
                retries=1,
                retry_delay=0.5,
                on_retry_callback=lambda context: note("callbacks", "retry"),
                on_failure_callback=lambda context: note("callbacks", context["exception"]),
            )
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("killed") == ["failed"]
    wait_for(lambda: not deployment.query("SELECT 1 FROM pending_callback"))
    retry, failure = deployment.notes("callbacks")
    assert retry == "retry" and "SIGKILL" in failure
    assert deployment.task_states("killed") == {"a": "failed 2"}
    assert deployment.log_of("killed", "a").count("killed by SIGKILL") >= 2


def test_a_timeout_ends_detached_children(deployment):
    deployment.add_dag(
        "slow",
        DETACHING
        + """
with DAG("slow", **ONCE):
    task(work, task_id="a", execution_timeout=timedelta(seconds=1))()
""",
    )
    deployment.start()
    assert deployment.wait_for_runs("slow") == ["failed"]
    assert is_gone(*deployment.notes("detached"))


def test_a_task_that_ignores_its_timeout_is_killed(deployment):
    deployment.env["AIRFLOW__CORE__KILLED_TASK_CLEANUP_TIME"] = "0.2"
    deployment.add_dag(
        "deaf",
        """
        def work():
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM, signal.SIGTERM])
            time.sleep(600)

        with DAG("deaf", **ONCE):
            task(work, task_id="a", execution_timeout=timedelta(seconds=1))()
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("deaf") == ["failed"]
    assert "execution_timeout" in deployment.log_of("deaf", "a")


def test_a_clear_ends_the_whole_tree_before_the_task_starts_again(deployment):
    deployment.add_dag(
        "busy",
        DETACHING
        + """
with DAG("busy", **ONCE):
    PythonOperator(task_id="a", python_callable=work)
""",
    )
    deployment.start()
    deployment.wait_for_notes("work")
    deployment.cli("tasks", "clear", "busy", "-y")
    deployment.wait_for_notes("work", 2)
    assert is_gone(deployment.notes("detached")[0])
    deployment.release("work")
    assert deployment.wait_for_runs("busy") == ["success"]
    assert deployment.task_states("busy") == {"a": "success 2"}


def test_a_callback_that_crashes_or_hangs_changes_no_result(deployment):
    deployment.env["AIRFLOW__CORE__CALLBACK_TIMEOUT"] = "1"
    deployment.add_dag(
        "noisy",
        """
        with DAG("noisy", **ONCE):
            task(print, task_id="a", on_success_callback=lambda _: os._exit(1))()
            BashOperator(task_id="b", bash_command="true", on_success_callback=lambda _: hold("b"))
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("noisy") == ["success"]
    wait_for(lambda: not deployment.query("SELECT 1 FROM pending_callback"))
    assert is_gone(*deployment.notes("b"))


@pytest.mark.parametrize("log_target", ["/dev/full", "/dev/null/not-a-folder"])
def test_a_log_that_cannot_be_written_does_not_fail_the_task(deployment, log_target):
    deployment.env["AIRFLOW__LOGGING__LOG_FILENAME_TEMPLATE"] = "{task_id}-{try_number}.log"
    (deployment.home / "logs").mkdir()
    (deployment.home / "logs/a-1.log").symlink_to(log_target)
    deployment.add_dag(
        "mute",
        """
        with DAG("mute", **ONCE):
            PythonOperator(task_id="a", python_callable=print, op_args=["text"])
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("mute") == ["success"]


def test_a_result_that_the_database_refuses_fails_only_its_task(tmp_path, postgres):
    with closing(Deployment(tmp_path / "home", postgres.new_database())) as deployment:
        deployment.add_dag(
            "odd",
            """
            with DAG("odd", **ONCE):
                task(lambda: {"nul\\0": 1}, task_id="a", multiple_outputs=True)()
                task(lambda: 1, task_id="b")()
        """,
        )
        deployment.start()
        deployment.wait_for_runs("odd")
        assert deployment.task_states("odd") == {"a": "failed 1", "b": "success 1"}
        assert "could not be stored" in deployment.log_of("odd", "a")
