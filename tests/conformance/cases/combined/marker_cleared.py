"""A clear follows ExternalTaskMarkers through two DAGs, into a group and a mapping."""

from datetime import datetime

from airflow.operators.bash import BashOperator
from airflow.sensors.external_task import ExternalTaskMarker, ExternalTaskSensor
from airflow.utils.task_group import TaskGroup

from airflow import DAG

STEPS = [
    "tasks clear marker_cleared -t ^make$ -s 2024-01-02 -e 2024-01-02 -y",
    "wait",
    "tasks clear marker_cleared -t ^make$ --downstream -s 2024-01-01 -e 2024-01-01 -y",
]
DAYS = {"start_date": datetime(2024, 1, 1), "end_date": datetime(2024, 1, 2), "schedule": "@daily"}
PATIENT = {"mode": "reschedule", "poke_interval": 5}

with DAG("marker_cleared", **DAYS):
    BashOperator(task_id="make", bash_command="true") >> ExternalTaskMarker(
        task_id="marker", external_dag_id="marker_cleared__child", external_task_id="use.wait"
    )

with DAG("marker_cleared__child", **DAYS):
    BashOperator(task_id="apart", bash_command="true")
    with TaskGroup("use") as use:
        ExternalTaskSensor(
            task_id="wait", external_dag_id="marker_cleared", external_task_id="marker", **PATIENT
        ) >> BashOperator.partial(task_id="each").expand(bash_command=["true", ":"])
    use >> ExternalTaskMarker(
        task_id="marker", external_dag_id="marker_cleared__last", external_task_id="wait"
    )

with DAG("marker_cleared__last", **DAYS):
    ExternalTaskSensor(
        task_id="wait",
        external_dag_id="marker_cleared__child",
        external_task_group_id="use",
        **PATIENT,
    ) >> BashOperator(task_id="report", bash_command="true")
