"""Hook lineage, and the URIs of assets as providers write them."""

from airflow.lineage.hook import HookLineageCollector, NoOpCollector, get_hook_lineage_collector

from tests.providers.environments import run

_READER = """
import json, os
from airflow.listeners import hookimpl
from airflow.plugins_manager import AirflowPlugin
from airflow.sdk.lineage import HookLineageReader

class Listener:
    reader = HookLineageReader()

    @hookimpl
    def on_task_instance_success(self, task_instance):
        found = self.reader.retrieve_hook_lineage()
        with open(f"{os.environ['AIRFLOW_HOME']}/{task_instance.task_id}.notes", "w") as file:
            for side in "inputs", "outputs":
                for info in getattr(found, side):
                    print(side, info.asset.uri, info.count, type(info.context).__name__, file=file)
            for info in found.extra:
                print(info.key, info.value["sql"], file=file)

class Lineage(AirflowPlugin):
    name = "lineage"
    hook_lineage_readers = [HookLineageReader]
    listeners = [Listener()]
"""


def test_a_plugin_reads_what_hooks_have_read_and_written(pipeline, moto):
    pipeline.connect("aws_default", "aws", None, login="testing", password="made-up", extra=moto)
    pipeline.connect("lite", "sqlite", host=str(pipeline.home / "data.db"))
    pipeline.write("plugins/lineage.py", _READER)

    pipeline.run("""
        from airflow.providers.amazon.aws.hooks.s3 import S3Hook
        from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

        @task
        def files():
            (hook := S3Hook()).create_bucket("lake")
            hook.load_string("text", "a.csv", "lake")
            for _ in range(2):
                hook.copy_object("s3://lake/a.csv", "s3://lake/b.csv")

        with DAG("pipeline", **ONCE):
            files()
            SQLExecuteQueryOperator(task_id="query", conn_id="lite", sql="SELECT 1")
    """)

    assert pipeline.wait_for_notes("files", 3) == [
        "inputs s3://lake/a.csv 2 S3Hook",
        "outputs s3://lake/a.csv 1 S3Hook",
        "outputs s3://lake/b.csv 2 S3Hook",
    ]
    assert pipeline.wait_for_notes("query") == ["sql_job SELECT 1"]


def test_without_a_reader_nothing_is_collected():
    collector = get_hook_lineage_collector()
    collector.add_input_asset(None, uri="s3://lake/a")
    collector.add_extra(None, "key", "value")

    assert isinstance(collector, NoOpCollector)
    assert not collector.has_collected


def test_a_collector_keeps_to_its_limit_and_passes_over_what_it_cannot_build(monkeypatch):
    monkeypatch.setattr("airflow_lite.compat.hook_lineage.conf.getint", lambda *_, **__: 2)
    collector = HookLineageCollector()

    collector.add_input_asset(None, scheme="unknown", asset_kwargs={"a": 1})
    for name in "abca":
        collector.add_input_dataset(None, uri=f"s3://lake/{name}")

    found = [(info.dataset.uri, info.count) for info in collector.collected_datasets.inputs]
    assert found == [("s3://lake/a", 2), ("s3://lake/b", 1)]


def test_two_spellings_of_a_table_are_one_asset(pipeline):
    pipeline.add_dag(
        "reader",
        """
        from airflow.providers.common.compat.assets import AssetAlias, expand_alias_to_assets
        from airflow.providers.postgres.assets.postgres import create_asset

        table = create_asset(host="db", database="dw", schema="ads", table="sales")
        with DAG("reader", schedule=[table], start_date=ONCE["start_date"]):
            task(lambda: note("alias", *expand_alias_to_assets("daily")), task_id="read")()
        """,
    )

    pipeline.run("""
        from airflow.sdk import Asset, AssetAlias

        @task(outlets=[AssetAlias("daily")])
        def write(outlet_events=None):
            outlet_events[AssetAlias("daily")].add(Asset("postgresql://db/dw/ads/sales"))

        with DAG("pipeline", **ONCE):
            write()
    """)

    assert pipeline.wait_for_runs("reader") == ["success"]
    assert "uri='postgres://db:5432/dw/ads/sales'" in pipeline.notes("alias")[0]


def test_only_a_uri_that_a_provider_may_rewrite_costs_a_discovery(pipeline):
    code = """
import sys
from airflow import Dataset

Dataset("s3://lake/a"), Dataset("shop://orders"), Dataset("orders")
print([name for name in sys.modules if name.startswith("airflow.providers")])
print(Dataset("postgres://db/short").uri, Dataset("postgres://db/short").normalized_uri)
print(Dataset("s3://lake/a").normalized_uri, Dataset("shop://orders").normalized_uri)
"""
    printed = run(pipeline.airflow.with_name("python"), "-c", code, env=pipeline.env)

    assert printed.splitlines() == ["[]", "postgres://db/short None", "s3://lake/a None"]
