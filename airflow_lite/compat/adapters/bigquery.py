"""The BigQuery operator that took a query and its options as arguments of their own."""

import re
from collections.abc import Sequence
from typing import Any

from airflow.providers.google.cloud.hooks.bigquery import BigQueryHook
from airflow.providers.google.cloud.operators.bigquery import BigQueryInsertJobOperator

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


class BigQueryExecuteQueryOperator(BigQueryInsertJobOperator):
    template_fields: Sequence[str] = (
        *BigQueryInsertJobOperator.template_fields,
        *("sql", "destination_dataset_table"),
    )

    def __init__(
        self,
        *,
        sql: str | list[str],
        destination_dataset_table: str | None = None,
        bigquery_conn_id: str | None = None,
        use_legacy_sql: bool = True,
        write_disposition: str | None = None,
        create_disposition: str | None = None,
        cluster_fields: list[str] | None = None,
        labels: dict[str, str] | None = None,
        api_resource_configs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(sql, str) and kwargs.get("deferrable"):
            raise ValueError("A list of queries cannot be deferred. Give each a task of its own.")
        kwargs |= {"use_legacy_sql": use_legacy_sql, "write_disposition": write_disposition}
        kwargs |= {"create_disposition": create_disposition}
        options = {new: kwargs.pop(old, None) for old, new in _QUERY_OPTIONS.items()}
        options["clustering"] = cluster_fields and {"fields": cluster_fields}
        query = {name: value for name, value in options.items() if value is not None}
        configuration = {"labels": labels or {}, **(api_resource_configs or {})}
        configuration["query"] = query | configuration.get("query", {})
        if bigquery_conn_id:
            kwargs["gcp_conn_id"] = bigquery_conn_id
        super().__init__(configuration=configuration, **kwargs)
        self.sql, self.destination_dataset_table = sql, destination_dataset_table

    def execute(self, context: Any) -> Any:
        """Return the id of the job, or the ids if `sql` is a list."""
        if isinstance(self.sql, str):
            return self._run(self.sql, context)
        return [self._run(query, context) for query in self.sql]

    def _run(self, sql: str, context: Any) -> Any:
        self.configuration["query"]["query"] = sql
        if self.destination_dataset_table:
            self.configuration["query"]["destinationTable"] = self._destination()
        job_id = super().execute(context)
        self.job_id = None  # Or the next query would be taken for this job.
        return job_id

    def _destination(self) -> dict[str, str | None]:
        """Read `[project:]dataset.table`, where a dot may stand for the colon."""
        rest, _, table = (self.destination_dataset_table or "").rpartition(".")
        *before, dataset = re.split(r"[:.](?=[^:.]*$)", rest)
        project = before[0] if before else self.project_id or self._connections_project()
        return {"projectId": project, "datasetId": dataset, "tableId": table}

    def _connections_project(self) -> Any:
        chain = self.impersonation_chain
        return BigQueryHook(gcp_conn_id=self.gcp_conn_id, impersonation_chain=chain).project_id
