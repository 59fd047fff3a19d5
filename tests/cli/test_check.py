import json

NEEDY = """
from airflow.providers.apache.pig.operators.pig import PigOperator
from airflow.providers.zendesk.hooks.zendesk import ZendeskHook
from airflow.ti_deps import dep_context

bucket, region = Variable.get("bucket"), Variable.get("region", "eu")
command = "load {{ var.value.table }} {{ var.json.get('known') }}"
"""
WRITER = """
Variable.set("written", Variable.get("known"))
dag = DAG("week", schedule="@daily", start_date=datetime(2024, 1, 1), end_date=datetime(2024, 1, 7))
"""


def test_check_says_what_each_file_needs_and_changes_nothing(airflow):
    airflow.out("variables set known 1")
    airflow.deployment.add_dag("needy", NEEDY)
    airflow.deployment.add_dag("writer", WRITER)

    done = airflow.run("check -o json")

    needy, writer = json.loads(done.stdout)["files"]
    assert done.returncode == 1
    assert (needy["file"], needy["loads"]) == ("needy.py", False)
    prefix = "apache-airflow-providers-"
    assert needy["providers"] == [f"{prefix}apache-pig", f"{prefix}zendesk"]
    assert needy["missing_variables"] == ["bucket", "table"]
    assert "airflow.ti_deps" in needy["unsupported"][0]
    assert writer["ok"]
    assert writer["dags"][0]["runs_when_unpaused"] == 7
    assert airflow.rows("variables list") == [{"key": "known"}]
    assert airflow.deployment.query("SELECT dag_id FROM dag") == []
    assert "week: 0 tasks, 7 runs when unpaused" in airflow.out("check dags/writer.py")


def test_check_judges_settings_and_makes_no_home(bare, tmp_path):
    bare.deployment.add_dag("one", "dag = DAG('one', **ONCE)")
    bare.deployment.write(
        "old.cfg",
        """
        [core]
        parallelism = 8
        dag_concurrency = 16
        check_slas = False
        donot_pickle = True
        dagbag_import_timeout = long
        """,
    )
    before = sorted(tmp_path.rglob("*"))

    done = bare.run("check dags --config old.cfg -o json", AIRFLOW_HOME=str(tmp_path / "new"))

    result = json.loads(done.stdout)
    assert (done.returncode, result["files"][0]["ok"]) == (1, True)
    assert {s["key"]: s["verdict"] for s in result["settings"] if "old.cfg" in s["source"]} == {
        "parallelism": "honoured",
        "check_slas": "refused",
        "donot_pickle": "no effect",
        "dagbag_import_timeout": "invalid",
    }
    assert sorted(tmp_path.rglob("*")) == before


def test_one_file_is_checked_with_the_modules_of_its_dags_folder(bare):
    bare.deployment.write("dags/common/names.py", "NAME = 'nested'")
    bare.deployment.add_dag("team/one", "from common.names import NAME\ndag = DAG(NAME, **ONCE)")
    assert bare.out("check dags/team/one.py").startswith("ok  team/one.py")
    assert bare.out("check dags/team").startswith("ok  team/one.py")
