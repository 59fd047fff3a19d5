"""
### A daily report, as Airflow 1.10 would have it

Two shell commands fetch a day's figures side by side, and a Python function reports on them.
Try one task with `airflow-lite test daily_report count_orders 2024-01-31`.
"""

from datetime import timedelta

from airflow.operators.bash_operator import BashOperator
from airflow.operators.dummy_operator import DummyOperator
from airflow.operators.python_operator import PythonOperator
from airflow.utils.dates import days_ago

from airflow import DAG

default_args = {
    "owner": "analytics",
    "start_date": days_ago(3),
    "retries": 1,
    "retry_delay": timedelta(seconds=10),
}

dag = DAG(
    "daily_report",
    description="Templates, XCom and catchup, in Airflow 1.10's style",
    default_args=default_args,
    schedule_interval="@daily",
    tags=["example"],
)
dag.doc_md = __doc__


def report(ds, ti, **context):
    orders, refunds = map(int, ti.xcom_pull(task_ids=["count_orders", "count_refunds"]))
    print(f"{ds}: {orders} orders, of which {refunds / orders:.0%} were refunded")


start = DummyOperator(task_id="start", dag=dag)

# The last line that a command prints becomes its XCom.
count_orders = BashOperator(
    task_id="count_orders",
    bash_command="echo 'Orders from {{ ds }} to {{ tomorrow_ds }}'; "
    "echo $(( {{ params.base }} + {{ execution_date.day }} ))",
    params={"base": 200},
    dag=dag,
)
count_refunds = BashOperator(
    task_id="count_refunds", bash_command="echo {{ execution_date.day }}", dag=dag
)
write_report = PythonOperator(
    task_id="write_report", python_callable=report, provide_context=True, dag=dag
)

start >> [count_orders, count_refunds] >> write_report
