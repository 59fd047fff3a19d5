"""What the Amazon provider has dropped."""

from collections.abc import Sequence
from typing import Any

from airflow.providers.amazon.aws.hooks.s3 import S3Hook
from airflow.providers.amazon.aws.transfers.sql_to_s3 import SqlToS3Operator

from airflow_lite.operators.sensors.base import BaseSensorOperator


class S3PrefixSensor(BaseSensorOperator):
    """Waits until each prefix is there as a folder."""

    template_fields: Sequence[str] = ("prefix", "bucket_name")

    def __init__(
        self,
        *,
        bucket_name: str,
        prefix: str | list[str],
        delimiter: str = "/",
        aws_conn_id: str = "aws_default",
        verify: str | bool | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.bucket_name, self.prefix, self.delimiter = bucket_name, prefix, delimiter
        self.aws_conn_id, self.verify = aws_conn_id, verify

    def poke(self, context: Any) -> bool:
        hook = S3Hook(aws_conn_id=self.aws_conn_id, verify=self.verify)
        prefixes = [self.prefix] if isinstance(self.prefix, str) else self.prefix
        self.log.info("Looking for %s in the bucket %s", prefixes, self.bucket_name)
        return all(
            hook.check_for_prefix(prefix, self.delimiter, bucket_name=self.bucket_name)
            for prefix in prefixes
        )


class MySQLToS3Operator(SqlToS3Operator):
    def __init__(
        self,
        *,
        mysql_conn_id: str = "mysql_default",
        pd_csv_kwargs: dict[str, Any] | None = None,
        index: bool = False,
        header: bool = False,
        **kwargs: Any,
    ) -> None:
        if kwargs.get("file_format", "csv") == "csv":
            given = kwargs.pop("pd_kwargs", None) or pd_csv_kwargs or {}
            kwargs["df_kwargs"] = {"index": index, "header": header} | given
        super().__init__(sql_conn_id=mysql_conn_id, **kwargs)
