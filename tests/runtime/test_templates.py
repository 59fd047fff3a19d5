"""Promise 7: each try sees its file as if evaluated just then, whichever template it comes from."""

import os
import resource
import sysconfig
import textwrap
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from airflow_lite.processes.child import Child
from airflow_lite.processes.loop import Loop
from airflow_lite.processes.template import Template
from airflow_lite.wire.messages import BecomeTemplate, Unfit
from tests.support.deployment import Deployment
from tests.support.waiting import wait_for

GRPC_ECHO = """
from concurrent.futures import ThreadPoolExecutor

import grpc


def call(message):
    methods = {"Say": grpc.unary_unary_rpc_method_handler(lambda request, _: request)}
    server = grpc.server(ThreadPoolExecutor(), [grpc.method_handlers_generic_handler("E", methods)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    channel = grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])
    return channel.unary_unary("/E/Say")(message, timeout=30)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("templates"))
    deployment.write("dags/constants.py", "TABLES = ['a', 'b']")
    deployment.write("dags/moment.py", "import time\nNOW = time.time()")
    # Python takes this for the user's own site-packages, so these count as installed.
    deployment.env["PYTHONUSERBASE"] = base = str(deployment.home / "user")
    folder = deployment.env["PYTHONPATH"] = sysconfig.get_path(
        "purelib", "posix_user", {"userbase": base}
    )
    for name, code in {
        "threaded": "import threading as t; t.Thread(target=t.Event().wait, daemon=True).start()",
        "connected": "import socket; pair = socket.socketpair()",
        "asking": "from airflow.models import Variable; Variable.get('key', None)",
    }.items():
        deployment.write(f"{folder}/{name}.py", code)
    yield deployment
    deployment.close()


@pytest.fixture(scope="module")
def base(home):
    with closing(Loop()) as loop, pytest.MonkeyPatch.context() as patch:
        for name, value in home.env.items():
            patch.setenv(name, value)
        process = Child.in_fresh_interpreter(loop)
        template = Template(loop, process, BecomeTemplate(), lambda _: None)
        yield SimpleNamespace(loop=loop, template=template)
        template.retire()


@pytest.fixture
def objection(base):
    def objection(order):
        refusals = []
        template = Template(base.loop, base.template.take(), order, refusals.append)
        wait_for(lambda: base.loop.turn(0.01) or template.is_ready or refusals)
        template.retire()
        return refusals[0].cause if refusals else None

    return objection


def dag_file(home, statement):
    body = f"""{statement}
with DAG("d", default_args={{"retry_delay": timedelta(minutes=1)}}, **ONCE):
    BashOperator(task_id="a", bash_command="echo {{{{ ds }}}}") >> task(print)()
"""
    return BecomeTemplate(fileloc=str(home.add_dag("candidate", body)))


@pytest.mark.parametrize(
    "statement",
    [
        "pass",
        "from constants import TABLES; sorted(f'{t}_{i}' for i, t in enumerate(TABLES))",
        "import pendulum; start = pendulum.datetime(2024, 1, 1, tz='Asia/Shanghai')",
        "import json, re, logging; logging.getLogger(__name__); re.compile('a+'); json.dumps([1])",
        "folder = Path(__file__).parent / 'sql'; os.path.join('a', 'b'); os.getenv('STAGE')",
        "from airflow.sensors.filesystem import FileSensor",
        "from airflow.utils.task_group import TaskGroup",
    ],
)
def test_a_static_file_is_evaluated_once(home, objection, statement):
    assert objection(dag_file(home, statement)) is None


@pytest.mark.parametrize(
    "statement",
    [
        "datetime.now()",
        "import pendulum; pendulum.today()",
        "from airflow.utils.dates import days_ago; days_ago(1)",
        "Variable.get('key', None)",
        "import random; random.random()",
        "import uuid; uuid.uuid4()",
        "HOME.exists()",
        "import io; io.FileIO(__file__)",
        "import moment",
        "import functools; functools.partial(time.time)()",
        "sorted([__file__], key=os.stat)",
        "eval('time.time()')",
        "import numpy",
        "os.getpid()",
        "print('hello')",
        "try:\n    note('effect')\nexcept BaseException:\n    pass",
    ],
)
def test_a_dynamic_file_is_given_up_before_it_has_any_effect(home, objection, statement):
    assert objection(dag_file(home, statement))
    assert home.notes("effect") == []


@pytest.mark.parametrize("library", ["pandas", "grpc", "ssl"])
def test_a_library_that_survives_a_fork_is_preloaded(objection, library):
    assert objection(BecomeTemplate(libraries=(library,))) is None


@pytest.mark.parametrize("library", ["polars", "threaded", "connected", "asking"])
def test_a_library_that_each_process_must_load_itself_is_not(objection, library):
    assert objection(BecomeTemplate(libraries=(library,))) == library


def test_an_edit_ends_the_reuse_of_a_static_file(deployment):
    deployment.write("dags/version.py", "VERSION = 'old'")
    deployment.add_dag(
        "big",
        """
        from version import VERSION
        busy = sum(number for number in range(300_000))

        def step(task):
            note("steps", f"{VERSION} {os.getppid()}")
            time.sleep(0.05)
            if len({line.split()[1] for line in open(HOME / "steps.notes")}) > 1:
                (HOME / "dags/version.py").write_text("VERSION = 'new'")
            if VERSION == "old":
                raise RuntimeError("once more")

        with DAG("big", **ONCE):
            PythonOperator(task_id="a", python_callable=step, retries=1000, retry_delay=0)
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("big") == ["success"]
    *_, (first_version, template), (last_version, last) = map(str.split, deployment.notes("steps"))
    base = deployment.notes("steps")[0].split()[1]
    assert (first_version, last_version, last) == ("old", "new", base) and template != base


@pytest.mark.parametrize(
    ("imports", "use"),
    [
        ("import numpy, numpy.random", "numpy.linalg.inv(numpy.random.rand(300, 300))[0, 0]"),
        ("import ssl", "ssl.RAND_bytes(16).hex()"),
        ("import polars", "polars.int_range(10**6, eager=True).sort().sample(3).to_list()"),
        ("from echo import call", "call(os.urandom(8)).hex()"),
    ],
)
def test_a_preloaded_library_works_and_draws_new_numbers_in_each_task(deployment, imports, use):
    deployment.write("dags/echo.py", GRPC_ECHO)
    deployment.add_dag(
        "library",
        f"""
        {imports}
        with DAG("library", max_active_tasks=2, **ONCE):
            for number in range(12):
                task(lambda: note("drawn", {use}), task_id=f"t{{number}}")()
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("library") == ["success"]
    assert len(set(deployment.notes("drawn"))) == 12


def test_tasks_run_without_forking_where_that_is_unsafe(deployment):
    deployment.env["AIRFLOW__CORE__EXECUTE_TASKS_NEW_PYTHON_INTERPRETER"] = "True"
    deployment.add_dag(
        "fresh",
        """
        with DAG("fresh", **ONCE):
            task(lambda: Variable.get("key", 1), task_id="a")()
            task(lambda: os._exit(3), task_id="b")()
    """,
    )
    deployment.start()
    deployment.wait_for_runs("fresh")
    assert deployment.task_states("fresh") == {"a": "success 1", "b": "failed 1"}
    assert "exited with code 3" in deployment.log_of("fresh", "b")


def test_the_deployments_own_code_hears_nothing_of_a_templates_rehearsal(deployment):
    deployment.env["AIRFLOW__CORE__XCOM_BACKEND"] = "backend.Noting"
    noting = "import os\nnote = lambda *words: print(*words, file=open(NOTES, 'a'))\n"
    noting += "NOTES = os.environ['AIRFLOW_HOME'] + '/heard.notes'\n"
    for name, code in {
        "config/backend.py": """
            from airflow.models.xcom import BaseXCom
            class Noting(BaseXCom):
                serialize_value = staticmethod(lambda value, dag_id: note("xcom", dag_id) or value)
        """,
        "config/airflow_local_settings.py": "dag_policy = lambda dag: note('policy', dag.dag_id)",
        "plugins/listening.py": """
            from airflow.listeners import hookimpl
            from airflow.plugins_manager import AirflowPlugin
            class Listener:
                @hookimpl
                def on_task_instance_running(self, task_instance):
                    note("listener", task_instance.dag_id)
            class Plugin(AirflowPlugin):
                name, listeners = "listening", [Listener()]
        """,
    }.items():
        deployment.write(name, noting + textwrap.dedent(code))
    deployment.add_dag("real", "with DAG('real', **ONCE): task(lambda: 1, task_id='a')()")
    deployment.start()
    assert deployment.wait_for_runs("real") == ["success"]
    assert set(deployment.notes("heard")) == {"xcom real", "policy real", "listener real"}


@pytest.mark.parametrize("top_level", ["pass", "time.time()"], ids=["static", "dynamic"])
def test_tries_that_wait_for_a_large_files_template_run_once_whatever_becomes_of_it(
    deployment, top_level
):
    deployment.add_dag(
        "large",
        f"""
        with DAG("large", **ONCE):
            steps = [task(note, task_id=f"t{{n}}")("ran", n) for n in range(24)]
            steps[0] >> steps[1:]
        slow = sum(number for number in range(300_000))
        {top_level}
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("large") == ["success"]
    assert sorted(map(int, deployment.notes("ran"))) == list(range(24))
    assert set(deployment.task_states("large").values()) == {"success 1"}


def test_a_try_does_not_wait_for_ever_for_a_template_that_is_stuck_in_its_file(home, base):
    endings = []
    order = dag_file(home, "while True: pass")
    loop, template = base.loop, Template(base.loop, base.template.take(), order, endings.append)
    template.take().on_exit = endings.append
    wait_for(lambda: template.kill_if_stuck() or loop.turn(0.01) or len(endings) == 2)
    assert endings == [Unfit("its template died"), None]


def test_a_static_file_renders_its_template_files_as_they_are_now(deployment):
    deployment.write("dags/step.sh", "echo {{ 0 }} >> $AIRFLOW_HOME/steps.notes")
    deployment.add_dag(
        "steps",
        """
        def edit(context):
            number = int(context["task"].task_id) + 1
            text = "echo {{ %d }} >> $AIRFLOW_HOME/steps.notes" % number
            (HOME / "dags/step.sh").write_text(text)

        with DAG("steps", default_args={"on_execute_callback": edit}, **ONCE):
            steps = [BashOperator(task_id=str(n), bash_command="step.sh") for n in range(25)]
            for step, following in zip(steps, steps[1:]):
                step >> following
    """,
    )
    deployment.start()
    assert deployment.wait_for_runs("steps") == ["success"]
    assert deployment.notes("steps") == [str(number) for number in range(25)]


def test_a_template_works_for_a_parent_with_over_a_thousand_descriptors(base):
    with ExitStack() as stack:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
        for _ in range(1030):
            stack.enter_context(open(os.devnull))
        process = Child.in_fresh_interpreter(base.loop)
    template = Template(base.loop, process, BecomeTemplate(), lambda _: None)
    for child in (template.take() for _ in range(6)):
        wait_for(lambda child=child: base.loop.turn(0.01) or child.pid or template.is_retired)
        child.dismiss()
    assert not template.is_retired
    template.retire()
