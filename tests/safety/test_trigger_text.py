"""Text from a real trigger, in each kind of field that holds code."""

import json

GUARDED = """
import shlex, sqlite3
from airflow.decorators import dag
from airflow.models import BaseOperator
from airflow.sensors.bash import BashSensor

class Query(BaseOperator):
    template_fields, template_ext = ("sql",), (".sql",)

    def __init__(self, sql, **kwargs):
        super().__init__(**kwargs)
        self.sql = sql

    def execute(self, context):
        return sqlite3.connect(":memory:").execute(self.sql).fetchone()[0]

@dag(schedule=None, default_args={"retries": 2})
def d(v="plain"):
    BashOperator(task_id="conf", bash_command="echo {{ dag_run.conf['v'] }}")
    BashOperator(task_id="run_id", bash_command="echo {{ run_id }}")
    BashOperator(task_id="argument", bash_command=f"echo {v}")
    BashOperator(task_id="env", bash_command='echo "$V"', env={"V": "{{ params.v }}"})
    BashOperator(task_id="safe", bash_command="true {{ params.v | length | safe }}")
    BashSensor(task_id="sensor", bash_command="echo {{ params.v }}")
    Query(task_id="sql", sql="sql/q.sql")
    task.bash(lambda params: f"echo {params['v']}", task_id="pasted")()
    task.bash(lambda params: f"echo {params['v'].split()[0]}", task_id="split")()
    task.bash(lambda v: f"echo {v}", task_id="passed")("{{ params.v }}")
    task.bash(lambda params: f"echo {shlex.quote(params['v'])} | cat", task_id="quoted")()

d()
"""


def outcomes(deployment, run_id):
    query = """SELECT i.task_id, coalesce(error, value) FROM task_instance i
        LEFT JOIN xcom USING (dag_run_id, task_id) WHERE i.run_id = :run"""
    return dict(deployment.query(query, run=run_id))


def test_a_task_gets_the_text_literally_or_fails_before_it_starts(deployment):
    deployment.env["AIRFLOW__SCHEDULER__ALLOWED_RUN_ID_PATTERN"] = ".*"
    deployment.write("dags/sql/q.sql", "SELECT '{{ params.v }}'")
    deployment.add_dag("d", GUARDED)
    code, plain = f"x;id; touch {deployment.home}/f #'", "s3://a/2024-01-02.csv"
    for run_id, value in (("a;b", code), ("plain", plain), ("pipe", "|")):
        deployment.cli("dags", "trigger", "d", "-r", run_id, "-c", json.dumps({"v": value}))
    deployment.start()

    assert deployment.wait_for_runs("d", 3) == ["failed", "success", "failed"]
    assert not (deployment.home / "f").exists()
    ended = outcomes(deployment, "a;b")
    assert ended["env"] == ended["quoted"] == json.dumps(code)
    for task_id in ("conf", "argument", "sensor", "sql", "pasted", "passed"):
        assert repr(code) in ended[task_id]
        assert "| safe" in ended[task_id]
    assert "'x;id;'" in ended["split"]
    assert "'a;b'" in ended["run_id"]
    ordinary = outcomes(deployment, "plain")
    assert {ordinary[t] for t in ("conf", "argument", "sql", "pasted", "passed")} == {f'"{plain}"'}
    assert outcomes(deployment, "pipe")["quoted"] == '"|"'


def test_check_points_at_the_guarded_templates(deployment):
    deployment.write("dags/sql/q.sql", "SELECT '{{ params.v }}', '{{ ds }}'")
    deployment.add_dag("d", GUARDED)

    [file] = json.loads(deployment.cli("check", "-o", "json").stdout)["files"]

    pointed_at = {each["task_id"] for each in file["trigger_text"]}
    assert pointed_at == {"conf", "run_id", "argument", "sensor", "sql", "passed"}
    assert "trigger text in sql of sql: {{ params.v }}" in deployment.cli("check").stdout
