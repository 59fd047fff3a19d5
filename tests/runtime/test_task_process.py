import pytest


def run(deployment, body):
    deployment.add_dag(
        "d",
        f'{body}\nwith DAG("d", **ONCE):\n    PythonOperator(task_id="a", python_callable=work)',
    )
    deployment.start()
    return deployment.wait_for_runs("d")


def test_a_secret_is_masked_wherever_a_task_writes_it(deployment):
    deployment.cli("variables", "set", "api_key", "s3cr3t-value")
    assert run(
        deployment,
        """
import logging
def work():
    secret = Variable.get("api_key")
    print("printed", secret)
    sys.stderr.buffer.write(f"bytes {secret}\\n".encode()); sys.stderr.flush()
    logging.warning("logged %s", secret)
    subprocess.run(["echo", "child", secret])
    os.system(f"printf 'shell {secret}'")
    raise ValueError(secret)
""",
    ) == ["failed"]
    log = deployment.log_of("d", "a")
    assert "s3cr3t" not in log + repr(deployment.query("SELECT * FROM task_instance"))
    for source in ("printed", "bytes", "logged", "child", "shell", "ValueError:"):
        assert f"{source} ***" in log


def test_a_task_may_print_and_raise_any_bytes(deployment):
    assert run(
        deployment,
        """
def work():
    os.write(1, bytes(range(256)))
    print("\\udcff 数据")
    raise ValueError("\\0 \\udcff")
""",
    ) == ["failed"]
    assert "数据" in deployment.log_of("d", "a")
    assert "ValueError" in deployment.query("SELECT error FROM task_instance")[0][0]


def test_threads_and_forks_of_a_task_reach_the_database(deployment):
    deployment.cli("variables", "set", "key", "value")
    assert run(
        deployment,
        """
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
def read(_):
    return Variable.get("key")
def work():
    for kind in (ThreadPoolExecutor, ProcessPoolExecutor):
        with kind(3) as pool:
            assert set(pool.map(read, range(30))) == {"value"}
""",
    ) == ["success"]


def test_a_task_loads_no_database_library(deployment):
    assert run(
        deployment,
        """
def work(ti):
    ti.xcom_push("key", Variable.get("absent", 1))
    assert not {"sqlalchemy", "flask", "cryptography"} & sys.modules.keys()
""",
    ) == ["success"]


def test_a_large_value_passes_through_xcom(deployment):
    assert run(
        deployment,
        """
def work(ti):
    ti.xcom_push("large", "x" * 5_000_000)
    assert len(ti.xcom_pull(key="large")) == 5_000_000
""",
    ) == ["success"]


@pytest.mark.parametrize(
    "template",
    [
        "{dag_id}/{task_id}/{execution_date}/{try_number}.log",
        "{{ ti.dag_id }}/{{ ti.task_id }}/{{ ts }}/{{ try_number }}.log",
    ],
)
def test_logs_can_have_the_layout_of_airflow_1_10(deployment, template):
    deployment.env["AIRFLOW__CORE__LOG_FILENAME_TEMPLATE"] = template
    run(deployment, "work = lambda: print('hello')")
    assert "hello" in (deployment.home / "logs/d/a/2024-01-01T00:00:00+00:00/1.log").read_text()


def test_a_file_can_choose_the_folder_for_temporary_files(deployment):
    deployment.add_dag(
        "scratch",
        """
        import tempfile
        os.environ["TMPDIR"] = str(HOME)
        with DAG("scratch", **ONCE):
            task(lambda: note("folder", tempfile.gettempdir()), task_id="a")()
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("scratch") == ["success"]
    assert deployment.notes("folder") == [str(deployment.home)]
