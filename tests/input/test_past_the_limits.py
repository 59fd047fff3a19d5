"""Past a limit, input is refused under a cap on memory and processor time, and nothing changes."""

import io
import json
import resource
import subprocess

import pytest

from airflow_lite.core import limits
from airflow_lite.core.errors import UserError
from tests.support.deployment import Deployment
from tests.support.simulation import Simulation, dag, task
from tests.support.waiting import wait_for
from tests.web.visiting import Site, words

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
FILES = {
    "aliases.yaml": ALIASES,
    "circle.yaml": "a: &a [*a]",
    "deep.yaml": "- " * 5000,
    "deep.json": '{"a": ' + "[" * 100_000 + "]" * 100_000 + "}",
}


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


def cap(pid=0):
    resource.prlimit(pid, resource.RLIMIT_DATA, (2**30, 2**30))
    resource.prlimit(pid, resource.RLIMIT_CPU, (30, 30))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("limits") / "home")
    deployment.add_dag("d", "d = DAG('d', schedule=None)")
    for name, text in FILES.items():
        deployment.write(name, text)
    with (deployment.home / "huge.json").open("wb") as file:
        file.truncate(2**32)
    assert deployment.store
    yield deployment
    deployment.close()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["variables", "import", "aliases.yaml"], "64 MiB at most"),
        (["variables", "import", "circle.yaml"], "contains itself"),
        (["connections", "import", "deep.yaml"], "100 levels"),
        (["pools", "import", "deep.json"], "100 levels"),
        (["variables", "import", "huge.json"], "64 MiB"),
        (["dags", "trigger", "d", "-c", nested(101)], "100 levels"),
        (["dags", "trigger", "d", "-c", f'{{"id": {10**30}}}'], "Put it in quotes"),
        (["dags", "trigger", "d", "-c", '{"size": 1e999}'], "Infinity"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_command_refuses_in_one_line(home, command, cause):
    done = subprocess.run(
        [home.airflow, *command], env=home.env, cwd=home.home, capture_output=True, preexec_fn=cap
    )
    [line] = done.stderr.decode().splitlines()
    assert cause in line
    assert done.returncode == 1
    assert home.query("SELECT event FROM log") == []


def test_a_page_refuses_with_the_limit_and_shows_what_is_at_it(tmp_path):
    sim = Simulation(tmp_path, f"sqlite:///{tmp_path}/airflow.db")
    admin = Site(sim).visitor("Admin")
    sim.define(dag(task("a")))
    upload = (io.BytesIO(b" " * (limits.LARGEST_REQUEST + 1)), "v.json")

    assert "16 MiB" in words(admin.post("/variable/import", file=upload))
    assert "100 levels" in words(admin.post("/dags/dag/trigger", conf=nested(5000)))
    assert "1 MiB" in words(admin.post("/dags/dag/trigger", conf=json.dumps({"a": "x" * 2**20})))
    assert sim.runs() == []

    admin.submit("/dags/dag/trigger", conf=nested(100), run_id="r")
    admin.submit("/variable/add", key="deep", value=nested(900))
    assert "Conf" in admin.read("/dags/dag/grid", dag_run_id="r")
    assert "deep" in admin.read("/variable/list/")
    sim.close()


OVERSIZED = """
def wrapped(times, copies=1):
    value = "x"
    for _ in range(times):
        value = [value] * copies
    return value
"""
TASKS = """
with DAG("tasks", **ONCE):
    task(lambda: wrapped(100), task_id="fits")()
    task(lambda: wrapped(100_000), task_id="deep")()
    task(lambda: wrapped(60, copies=2), task_id="doubled")()
    task(lambda: ["x" * 10**6] * 10**6, task_id="large")()
    task(lambda x: x, task_id="each").expand(x=task(lambda: [0] * 1025, task_id="long")())
    task(lambda x, y: x, task_id="product").expand(x=range(10**5), y=range(10**5))
"""
FAULTY_FILES = {
    "params": ("d = DAG('params', schedule=None, params={'p': wrapped(5000)})", "100 levels"),
    "groups": (
        "from airflow.utils.task_group import TaskGroup\n"
        "with DAG('groups', schedule=None):\n"
        "    for n in range(10**9):\n"
        "        TaskGroup(f'g{n}', prefix_group_id=False).__enter__()",
        "100 levels",
    ),
    "endless": (
        "with DAG('endless', schedule=None):\n"
        "    for n in range(10**9):\n"
        "        BashOperator(task_id=f't{n}', bash_command='true')",
        "100,000 tasks",
    ),
}


def test_a_scheduler_refuses_oversized_dags_and_results_and_goes_on(deployment):
    deployment.add_dag("tasks", OVERSIZED + TASKS)
    for name, (text, _) in FAULTY_FILES.items():
        deployment.add_dag(name, OVERSIZED + text)
    cap(deployment.start().pid)

    assert deployment.wait_for_runs("tasks") == ["failed"]
    errors = dict(deployment.query("SELECT task_id, error FROM task_instance"))
    assert "100 levels" in errors["deep"]
    assert "100 MB at most" in errors["doubled"]
    assert "100 MB at most" in errors["large"]
    assert "max_map_length" in errors["long"]
    assert "is the limit" in errors["product"]
    assert deployment.query("SELECT task_id FROM xcom") == [("fits",)]

    def import_errors():
        return dict(deployment.query("SELECT filename, stacktrace FROM import_error"))

    wait_for(lambda: len(import_errors()) == len(FAULTY_FILES), "the files to be refused")
    for name, (_, cause) in FAULTY_FILES.items():
        assert cause in import_errors()[f"{deployment.home}/dags/{name}.py"]
    assert deployment.query("SELECT dag_id FROM dag") == [("tasks",)]


def test_a_value_that_fits_is_never_taken_for_too_large():
    value = {"rows": [{"name": "x" * 10, "tags": [1, 2]}] * 100}
    limits.check_shape(value, "It", len(json.dumps(value, separators=(",", ":"))))
    with pytest.raises(UserError, match="at most"):
        limits.check_shape(value, "It", 1000)
