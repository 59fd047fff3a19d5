"""Operators that tie DAGs together, under a real scheduler."""

TARGET = """
from airflow.operators.empty import EmptyOperator
from airflow.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.sensors.external_task import ExternalTaskSensor
from airflow.utils.task_group import TaskGroup

with DAG("target", start_date=datetime(2024, 1, 1), schedule=None):
    with TaskGroup("outer"), TaskGroup("inner"):
        task(lambda n, dag_run: note("conf", dag_run.conf), task_id="each").expand(n=[1, 2])
    BashOperator(task_id="skips", bash_command="exit 99")
"""


def test_a_run_is_triggered_awaited_and_watched(deployment):
    deployment.add_dag(
        "tied",
        TARGET
        + """
shared = {"trigger_dag_id": "target", "external_dag_id": "target", "poke_interval": 0.1}
with DAG("source", default_args=shared | {"logical_date": "{{ ds }}"}, **ONCE):
    first = TriggerDagRunOperator(
        task_id="deferred", note="why", conf={"a": "{{ ds }}"},
        wait_for_completion=True, deferrable=True,
    )
    first >> TriggerDagRunOperator(task_id="again", skip_when_already_exists=True)
    TriggerDagRunOperator(task_id="typo", trigger_dag_id="targte")
    ExternalTaskSensor(task_id="group", external_task_group_id="outer", deferrable=True)
    ExternalTaskSensor(task_id="mapped", external_task_id="outer.inner.each", mode="reschedule")
    ExternalTaskSensor(task_id="skipped", external_task_id="skips", skipped_states=["skipped"])
    ExternalTaskSensor(task_id="old_form", execution_date_fn=lambda date, context: [date])
""",
    )
    deployment.start()
    deployment.wait_for_runs("source")
    assert deployment.task_states("source") == {
        **dict.fromkeys(("deferred", "group", "mapped", "old_form"), "success 1"),
        **dict.fromkeys(("again", "skipped"), "skipped 1"),
        "typo": "failed 1",
    }
    assert deployment.query("SELECT note FROM dag_run WHERE dag_id = 'target'") == [("why",)]
    assert deployment.notes("conf") == ["{'a': '2024-01-01'}"] * 2
    assert "Did you mean 'target'?" in deployment.log_of("source", "typo")


def test_a_triggered_run_waits_for_its_run_after(deployment):
    deployment.add_dag(
        "tied",
        TARGET
        + """
with DAG("source", default_args={"trigger_dag_id": "target"}, **ONCE):
    later = TriggerDagRunOperator(task_id="later", run_after="2100-01-01", logical_date="{{ ds }}")
    later >> TriggerDagRunOperator(task_id="now", trigger_run_id="now", wait_for_completion=True)
""",
    )
    deployment.start()
    deployment.wait_for_runs("source")
    runs = deployment.query("SELECT run_id, state FROM dag_run WHERE dag_id = 'target'")
    assert dict(runs) == {"manual__2100-01-01T00:00:00+00:00": "queued", "now": "success"}


def test_airflow_1_10s_callable_decides_whether_to_trigger(deployment):
    deployment.add_dag(
        "tied",
        TARGET
        + """
def order(context, run):
    run.payload = {"from": context["ds"]}
    return run

with DAG("source", default_args={"trigger_dag_id": "target"}, **ONCE):
    no = TriggerDagRunOperator(task_id="no", python_callable=lambda context, run: None)
    no >> TriggerDagRunOperator(task_id="yes", python_callable=order)
""",
    )
    deployment.start()
    assert deployment.wait_for_notes("conf")[0] == "{'from': '2024-01-01'}"
    [(run_id,)] = deployment.query("SELECT run_id FROM dag_run WHERE dag_id = 'target'")
    assert run_id.startswith("trig__")


def test_a_sub_dag_needs_one_slot_and_a_retry_repeats_only_what_failed(deployment):
    deployment.env["AIRFLOW__CORE__PARALLELISM"] = "1"
    deployment.add_dag(
        "parent",
        """
        from airflow.operators.subdag_operator import SubDagOperator

        def section():
            with DAG("parent.section", **ONCE) as child:
                flaky = BashOperator(task_id="flaky", bash_command="test {{ ti.try_number }} = 2")
                BashOperator(task_id="steady", bash_command="true") >> flaky
            return child

        with DAG("parent", **ONCE):
            SubDagOperator(task_id="section", subdag=section(), retries=1, retry_delay=0)
        """,
    )
    deployment.start()
    assert deployment.wait_for_runs("parent") == ["success"]
    assert deployment.task_states("parent.section") == {"steady": "success 1", "flaky": "success 2"}
