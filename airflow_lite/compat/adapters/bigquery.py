"""The BigQuery operators that took the parts of a job or a table as arguments of their own."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from airflow.providers.google.cloud.hooks.bigquery import BigQueryHook
from airflow.providers.google.cloud.operators.bigquery import (
    BigQueryCreateTableOperator,
    BigQueryInsertJobOperator,
)

from airflow_lite.compat.restoring.arguments import BIGQUERY, accept
from airflow_lite.sdk.default_args import taking_defaults

_QUERY_OPTIONS = {
    "allow_large_results": "allowLargeResults",
    "create_disposition": "createDisposition",
    "encryption_configuration": "destinationEncryptionConfiguration",
    "flatten_results": "flattenResults",
    "maximum_billing_tier": "maximumBillingTier",
    "maximum_bytes_billed": "maximumBytesBilled",
    "priority": "priority",
    "query_params": "queryParameters",
    "schema_update_options": "schemaUpdateOptions",
    "time_partitioning": "timePartitioning",
    "udf_config": "userDefinedFunctionResources",
    "use_legacy_sql": "useLegacySql",
    "write_disposition": "writeDisposition",
}
"""Each old argument's name in the query of a job, as BigQuery's REST API has it."""
_CSV_OPTIONS = {
    "allow_jagged_rows": "allowJaggedRows",
    "allow_quoted_newlines": "allowQuotedNewlines",
    "field_delimiter": "fieldDelimiter",
    "quote_character": "quote",
    "skip_leading_rows": "skipLeadingRows",
}
_FORMAT_OPTIONS = {
    "AVRO": "avroOptions",
    "BIGTABLE": "bigtableOptions",
    "CSV": "csvOptions",
    "GOOGLE_SHEETS": "googleSheetsOptions",
    "NEWLINE_DELIMITED_JSON": "jsonOptions",
    "PARQUET": "parquetOptions",
}


class BigQueryExecuteQueryOperator(BigQueryInsertJobOperator):
    template_fields: Sequence[str] = (
        *BigQueryInsertJobOperator.template_fields,
        *("sql", "destination_dataset_table"),
    )

    def __init__(
        self,
        *,
        sql: str | list[str] | None = None,
        destination_dataset_table: str | None = None,
        bql: str | list[str] | None = None,
        use_legacy_sql: bool = True,
        cluster_fields: list[str] | None = None,
        labels: dict[str, str] | None = None,
        api_resource_configs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        if not (sql := sql or bql):
            raise TypeError(f"{type(self).__name__} needs the argument sql.")
        if not isinstance(sql, str) and kwargs.get("deferrable"):
            raise ValueError("A list of queries cannot be deferred. Give each a task of its own.")
        kwargs["use_legacy_sql"] = use_legacy_sql
        options = {new: kwargs.pop(old, None) for old, new in _QUERY_OPTIONS.items()}
        options["clustering"] = cluster_fields and {"fields": cluster_fields}
        configuration = {"labels": labels or {}, **(api_resource_configs or {})}
        configuration["query"] = _given(options) | configuration.get("query", {})
        super().__init__(configuration=configuration, **kwargs)
        self.sql, self.destination_dataset_table = sql, destination_dataset_table

    def execute(self, context: Any) -> Any:
        """Return the id of the job, or the ids if `sql` is a list."""
        if isinstance(self.sql, str):
            return self._run(self.sql, context)
        job_ids = []
        for number, query in enumerate(self.sql):
            self.external_id_key = f"job_of_query_{number}"  # A retry finds each one's own job.
            job_ids.append(self._run(query, context))
        return job_ids

    def _run(self, sql: str, context: Any) -> Any:
        self.configuration["query"]["query"] = sql
        if self.destination_dataset_table:
            table = _table_reference(self.destination_dataset_table, self)
            self.configuration["query"]["destinationTable"] = table
        job_id = super().execute(context)
        self.job_id = None  # Or the next query would be taken for this job.
        return job_id


class BigQueryCreateEmptyTableOperator(BigQueryCreateTableOperator):
    def __init__(
        self,
        *,
        table_resource: dict[str, Any] | None = None,
        schema_fields: list[dict[str, Any]] | None = None,
        time_partitioning: dict[str, Any] | None = None,
        cluster_fields: list[str] | None = None,
        view: dict[str, Any] | None = None,
        materialized_view: dict[str, Any] | None = None,
        labels: dict[str, str] | None = None,
        encryption_configuration: dict[str, Any] | None = None,
        exists_ok: bool | None = None,
        **kwargs: Any,
    ) -> None:
        parts = {
            "schema": None if schema_fields is None else {"fields": schema_fields},
            "timePartitioning": time_partitioning or None,
            "clustering": {"fields": cluster_fields} if cluster_fields else None,
            "view": view,
            "materializedView": materialized_view,
            "labels": labels,
            "encryptionConfiguration": encryption_configuration,
        }
        if exists_ok is not None:
            kwargs["if_exists"] = "ignore" if exists_ok else "log"
        super().__init__(table_resource=table_resource or _given(parts), **kwargs)


class BigQueryCreateExternalTableOperator(BigQueryCreateEmptyTableOperator):
    project_id: str | None
    template_fields: Sequence[str] = (
        *BigQueryCreateTableOperator.template_fields,
        *("bucket", "source_objects", "schema_object", "gcs_schema_bucket"),
        "destination_project_dataset_table",
    )

    def __init__(
        self,
        *,
        bucket: str | None = None,
        source_objects: list[str] | None = None,
        destination_project_dataset_table: str | None = None,
        schema_object: str | None = None,
        gcs_schema_bucket: str | None = None,
        source_format: str = "CSV",
        autodetect: bool = False,
        compression: str = "NONE",
        max_bad_records: int = 0,
        src_fmt_configs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        if not (kwargs.get("table_resource") or (bucket and destination_project_dataset_table)):
            raise TypeError(
                "Give either table_resource, or bucket, source_objects and "
                "destination_project_dataset_table."
            )
        csv = _given({new: kwargs.pop(old, None) for old, new in _CSV_OPTIONS.items()})
        super().__init__(dataset_id="", table_id="", **kwargs)
        self.bucket, self.source_objects = bucket, source_objects
        self.schema_object, self.gcs_schema_bucket = schema_object, gcs_schema_bucket
        self.destination_project_dataset_table = destination_project_dataset_table
        source_format = source_format.upper()
        options = (csv if source_format == "CSV" else {}) | (src_fmt_configs or {})
        self._source = {
            "sourceFormat": source_format,
            "autodetect": autodetect,
            "compression": compression,
            "maxBadRecords": max_bad_records,
            **({_FORMAT_OPTIONS[source_format]: options} if options else {}),
        }

    def execute(self, context: Any) -> Any:
        resource = self.table_resource
        if "externalDataConfiguration" not in resource:
            uris = [f"gs://{self.bucket}/{name}" for name in self.source_objects or ()]
            resource["externalDataConfiguration"] = self._source | {"sourceUris": uris}
        if self.schema_object and "schema" not in resource:
            bucket = self.gcs_schema_bucket or self.bucket
            self.gcs_schema_object = f"gs://{bucket}/{self.schema_object}"
        table = resource.get("tableReference") or _table_reference(
            self.destination_project_dataset_table or "", self
        )
        self.project_id = table.get("projectId", self.project_id)
        self.dataset_id, self.table_id = table["datasetId"], table["tableId"]
        return super().execute(context)


def _declare(operator: Any, options: Iterable[str]) -> None:
    """Let `default_args` and `partial` know of the arguments that are read from a table."""
    init = operator.__init__
    operator.__init__ = taking_defaults(init.__wrapped__, {*init.accepted, *options})
    accept(operator, "__init__", BIGQUERY)


_declare(BigQueryExecuteQueryOperator, _QUERY_OPTIONS)
_declare(BigQueryCreateEmptyTableOperator, ())
_declare(BigQueryCreateExternalTableOperator, _CSV_OPTIONS)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _table_reference(dotted: str, operator: Any) -> dict[str, Any]:
    """Read `[project:]dataset.table`, where a dot may stand for the colon."""
    rest, _, table = dotted.rpartition(".")
    *before, dataset = re.split(r"[:.](?=[^:.]*$)", rest)
    project = before[0] if before else operator.project_id or _connections_project(operator)
    return {"projectId": project, "datasetId": dataset, "tableId": table}


def _connections_project(operator: Any) -> Any:
    chain = operator.impersonation_chain
    return BigQueryHook(gcp_conn_id=operator.gcp_conn_id, impersonation_chain=chain).project_id
