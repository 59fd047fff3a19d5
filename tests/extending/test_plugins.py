import json

from airflow_lite.sdk.plugins import MenuLink, plugins
from tests.support.waiting import wait_for

SHOP = """
import os
from airflow.listeners import hookimpl
from airflow.models import BaseOperator, BaseOperatorLink
from airflow.plugins_manager import AirflowPlugin

def note(text):
    with open(os.environ["AIRFLOW_HOME"] + "/heard.notes", "a") as file:
        print(text, file=file)

def month(day):
    return day[:7]

class Echo(BaseOperator):
    template_fields = ["text"]

    def __init__(self, text, **kwargs):
        super().__init__(**kwargs)
        self.text = text

    def execute(self, context):
        note(self.text)

class Wiki(BaseOperatorLink):
    name, operators = "Wiki", [Echo]

    def get_link(self, operator, *, ti_key):
        return f"https://wiki.example/{ti_key.task_id}"

class Listener:
    @hookimpl
    def on_task_instance_running(self, task_instance):
        note(f"running {task_instance.task_id}")

    @hookimpl
    def on_task_instance_success(self, previous_state, task_instance):
        raise RuntimeError("A listener's failure changes nothing.")

    @hookimpl
    def on_task_instance_failed(self, previous_state, task_instance, error):
        note(f"failed {task_instance.task_id}")

    @hookimpl
    def on_dag_run_failed(self, dag_run, msg):
        note(f"run {dag_run.dag_id} {msg}")

class Shop(AirflowPlugin):
    name = "shop"
    macros, operators = [month], [Echo]
    operator_extra_links, listeners = [Wiki()], [Listener()]
"""
POLICIES = """
from airflow.exceptions import AirflowClusterPolicySkipDag, AirflowClusterPolicyViolation

def dag_policy(dag):
    if "draft" in dag.tags:
        raise AirflowClusterPolicySkipDag("a draft")
    if "forbidden" in dag.tags:
        raise AirflowClusterPolicyViolation("This tag is forbidden.")

def task_policy(task):
    task.retries, task.retry_delay = 1, 0

def task_instance_mutation_hook(task_instance):
    if task_instance.try_number >= 1:
        task_instance.queue = "retries"
"""


def test_a_plugin_gives_operators_macros_links_and_listeners(deployment):
    deployment.write("plugins/shop/plugin.py", SHOP)
    deployment.write("plugins/broken.py", "AirflowPlugin")
    deployment.add_dag("typo", "from airflow.operators.shoe import Echo")
    deployment.add_dag(
        "uses",
        """
        from airflow.operators import Echo as Same
        from airflow.operators.shop import Echo

        assert Same is Echo
        with DAG("uses", **ONCE):
            echo = Echo(task_id="echo", text="{{ macros.shop.month(ds) }}")
            echo >> BashOperator(task_id="bad", bash_command="false")
        """,
    )
    deployment.start()
    heard = deployment.wait_for_notes("heard", 5)
    assert heard[:3] == ["running echo", "2024-01", "running bad"]
    assert set(heard[3:]) == {"failed bad", "run uses task_failure"}
    links = dict(deployment.query("SELECT task_id, extra_links FROM task_instance"))
    assert (json.loads(links["echo"]), links["bad"]) == (
        {"Wiki": "https://wiki.example/echo"},
        None,
    )
    [(error,)] = wait_for(lambda: deployment.query("SELECT stacktrace FROM import_error"), "errors")
    assert "broken.py cannot be loaded (NameError" in error


def test_cluster_policies_change_skip_and_refuse_dags(deployment):
    deployment.write("config/airflow_local_settings.py", POLICIES)
    deployment.add_dag("refused", "dag = DAG('refused', tags=['forbidden'], **ONCE)")
    deployment.add_dag(
        "changed",
        """
        draft = DAG("draft", tags=["draft"], **ONCE)
        with DAG("changed", **ONCE):
            BashOperator(task_id="work", bash_command="test {{ ti.try_number }} = 2")
        """,
    )
    deployment.start()
    assert deployment.wait_for_runs("changed") == ["success"]
    assert deployment.query("SELECT queue FROM task_instance") == [("retries",)]
    assert deployment.query("SELECT dag_id FROM dag") == [("changed",)]
    [(error,)] = wait_for(lambda: deployment.query("SELECT stacktrace FROM import_error"), "errors")
    assert "This tag is forbidden." in error


def test_plugins_are_found_in_packages_and_ignored_files_are_left_out(home, tmp_path, monkeypatch):
    (site := tmp_path / "site/acme-1.dist-info").mkdir(parents=True)
    (site / "entry_points.txt").write_text("[airflow.plugins]\nacme = acme_plugin:Acme\n")
    (site.parent / "acme_plugin.py").write_text(
        "from airflow.plugins_manager import AirflowPlugin\n"
        "class Acme(AirflowPlugin):\n"
        "    name = 'acme'\n"
        "    appbuilder_menu_items = [{'name': 'Wiki', 'href': '/wiki', 'category': 'Docs'}]\n"
    )
    monkeypatch.syspath_prepend(site.parent)
    (home / "plugins/old").mkdir(parents=True)
    (home / "plugins/old/broken.py").write_text("AirflowPlugin")
    (home / "plugins/.airflowignore").write_text("old")
    assert plugins().menu_links() == [MenuLink("Wiki", "/wiki", "Docs")]
    assert plugins().errors == {}
