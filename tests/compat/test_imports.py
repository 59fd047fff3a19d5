"""Airflow's import paths."""

import importlib.util
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import airflow
from airflow_lite.compat import finder, reference, unsupported


def python(code, tmp_path):
    environment = os.environ | {"AIRFLOW_HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_every_name_in_the_tables_exists():
    for path in finder.INDEX.paths():
        for name, target in finder.INDEX.contents(path).names.items():
            if not target.module.startswith(("airflow.providers", "airflow_lite.compat.adapters")):
                getattr(import_module(path), name)


def test_building_a_dag_loads_nothing_heavy_and_makes_no_file(tmp_path):
    code = """
import sys
from airflow import DAG
from airflow.decorators import task
from airflow.models import Variable
from airflow.operators.bash import BashOperator
with DAG("d", schedule="@daily", params={"a": 1}):
    BashOperator(task_id="a", bash_command="echo {{ ds }}") >> task(print)()
print(sorted({"sqlalchemy", "flask", "jsonschema", "cryptography", "jinja2"} & set(sys.modules)))
"""
    assert python(code, tmp_path).stdout == "[]\n"
    assert list(tmp_path.iterdir()) == []


def test_a_bare_import_reaches_submodules(tmp_path):
    code = (
        "import airflow; print(airflow.utils.dates.days_ago(1).hour, airflow.models.DAG.__name__)"
    )
    assert python(code, tmp_path).stdout == "0 DAG\n"


def test_the_eras_share_their_classes():
    from airflow.operators import BashOperator as oldest
    from airflow.operators.bash_operator import BashOperator as old
    from airflow.providers.standard.operators.bash import BashOperator as new

    assert oldest is old is new
    assert isinstance(airflow.DAG("d"), airflow.sdk.DAG)


@pytest.mark.parametrize("dotted", " ".join(unsupported.UNSUPPORTED).split())
def test_what_is_left_out_says_the_way_round(dotted):
    parent, _, name = dotted.rpartition(".")
    with pytest.raises(ImportError) as caught:
        exec(f"from {parent} import {name}")
    assert unsupported.advice_for(dotted) in str(caught.value)


def test_a_misspelt_name_gets_the_nearest_one():
    with pytest.raises(ImportError, match="Did you mean 'Variable'"):
        from airflow.models import Varaible  # noqa: F401


def test_an_old_path_names_the_provider_to_install():
    with pytest.raises(ImportError, match="apache-airflow-providers-oracle"):
        from airflow.hooks.oracle_hook import OracleHook  # noqa: F401


def test_asking_whether_a_provider_exists_does_not_raise():
    assert importlib.util.find_spec("airflow.providers.absent") is None


def test_an_installed_provider_gives_hooks_and_decorators(tmp_path):
    write(
        tmp_path / "airflow/providers/shop/__init__.py",
        """
from airflow.sdk import BaseHook

class ShopHook(BaseHook):
    conn_name_attr = "shop_conn_id"

    def __init__(self, shop_conn_id):
        self.conn_id = shop_conn_id

def info():
    here = "airflow.providers.shop"
    return {
        "connection-types": [{"connection-type": "shop", "hook-class-name": f"{here}.ShopHook"}],
        "task-decorators": [{"name": "shop", "class-name": f"{here}.info"}],
    }
""",
    )
    write(tmp_path / "shop-1.0.dist-info/METADATA", "Name: shop\nVersion: 1.0\n")
    write(
        tmp_path / "shop-1.0.dist-info/entry_points.txt",
        "[apache_airflow_provider]\nprovider_info = airflow.providers.shop:info\n",
    )
    code = """
from airflow.sdk import Connection, task
print(Connection("mine", "shop").get_hook().conn_id, task.shop.__name__)
"""
    assert python(code, tmp_path).stdout == "mine info\n"


def test_apache_airflow_in_the_same_environment_is_reported(tmp_path):
    write(tmp_path / "airflow/models/dag.py")
    assert "cannot share an environment" in python("import airflow", tmp_path).stderr


def test_the_compatibility_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "compatibility.md"
    assert page.read_text() == reference.page(), "Run the command that the page's first lines give."


def test_the_examples_in_the_manual_build(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "writing-dags.md").read_text()
    examples = [part.partition("```")[0] for part in manual.split("```python")[1:]]
    assert examples
    assert python("\n".join(examples), tmp_path).stderr == ""


def test_a_family_of_providers_that_are_not_installed_can_be_inspected():
    assert not hasattr(import_module("airflow.providers.apache"), "__file__")
