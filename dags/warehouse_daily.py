"""### A shop's warehouse

Waits for the source tables, builds the layers ods, dwd, dws and ads from SQL files, forecasts
each category's revenue, and writes a report into `$AIRFLOW_HOME/warehouse`.

The Variable `warehouse_model_date` (YYYY-MM-DD) is the last day that the model learns from.
Without it, that is the run's own day.
"""

from datetime import date, datetime, timedelta

from airflow.decorators import task
from airflow.models.baseoperator import chain_linear
from airflow.sensors.python import PythonSensor
from airflow.utils.task_group import TaskGroup
from warehouse import database, model, report, shop

from airflow import DAG

LAYERS = {
    "ods": ["orders", "products"],
    "dwd": ["sales", "refunds"],
    "dws": ["category_day", "city_day"],
    "ads": ["category_revenue", "top_cities"],
}


@task
def export_from_shop(ds=None):
    """Stands in for the system upstream, which would fill the source tables by itself."""
    shop.export(date.fromisoformat(ds))


@task
def forecast(model_date):
    return model.forecast(date.fromisoformat(model_date))


@task
def store_forecast(rows):
    model.store(rows)


@task
def write_report(ds=None):
    return str(report.write(ds))


def layer(name, tables):
    with TaskGroup(name):
        return [
            database.BuildTableOperator(
                task_id=table, table=f"{name}_{table}", sql=f"warehouse/sql/{name}_{table}.sql"
            )
            for table in tables
        ]


with DAG(
    "warehouse_daily",
    schedule="@daily",
    start_date=datetime(2024, 1, 1),
    catchup=False,
    max_active_runs=1,  # Each run rebuilds the same tables.
    default_args={"retries": 1, "retry_delay": timedelta(seconds=10)},
    doc_md=__doc__,
    tags=["example"],
):
    export_from_shop()
    sources_ready = PythonSensor(
        task_id="wait_for_sources",
        python_callable=shop.is_exported,
        op_args=["{{ ds }}"],
        poke_interval=1,
        timeout=600,
    )
    predicted = forecast("{{ var.value.get('warehouse_model_date', ds) }}")
    chain_linear(sources_ready, *(layer(*entry) for entry in LAYERS.items()), predicted)
    store_forecast(predicted) >> write_report()
