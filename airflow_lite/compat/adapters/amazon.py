"""What the Amazon provider has dropped."""

from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import Any

from airflow.providers.amazon.aws.hooks.base_aws import AwsBaseHook
from airflow.providers.amazon.aws.hooks.s3 import S3Hook

from airflow_lite.operators.sensors.base import BaseSensorOperator
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.operator import BaseOperator


class AwsHook(AwsBaseHook):
    """One hook served every service, which each call named."""

    def get_client_type(self, client_type: str | None = None, *args: Any, **kwargs: Any) -> Any:
        hook = self._for(client_type=client_type or self.client_type)
        return hook.get_client_type(*args, **kwargs)

    def get_resource_type(self, resource_type: str | None = None, *args: Any, **kwargs: Any) -> Any:
        hook = self._for(resource_type=resource_type or self.resource_type)
        return hook.get_resource_type(*args, **kwargs)

    def _for(self, **service: str) -> Any:
        return AwsBaseHook(self.aws_conn_id, self.verify, self._region_name, **service)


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


class MySQLToS3Operator(BaseOperator):
    """Not over `SqlToS3Operator`, which changes the ending of the key."""

    template_fields: Sequence[str] = ("s3_bucket", "s3_key", "query")
    template_ext: Sequence[str] = (".sql",)
    template_fields_renderers = {"query": "sql"}

    def __init__(
        self,
        *,
        query: str,
        s3_bucket: str,
        s3_key: str,
        mysql_conn_id: str = "mysql_default",
        aws_conn_id: str = "aws_default",
        verify: str | bool | None = None,
        replace: bool = False,
        file_format: str = "csv",
        pd_kwargs: dict[str, Any] | None = None,
        pd_csv_kwargs: dict[str, Any] | None = None,
        index: bool = False,
        header: bool = False,
        **kwargs: Any,
    ) -> None:
        if file_format not in ("csv", "parquet"):
            raise ValueError(f"file_format must be csv or parquet, not {file_format!r}.")
        super().__init__(**kwargs)
        self.query, self.mysql_conn_id, self.file_format = query, mysql_conn_id, file_format
        self.s3_bucket, self.s3_key, self.replace = s3_bucket, s3_key, replace
        self.aws_conn_id, self.verify = aws_conn_id, verify
        for_csv = {"index": index, "header": header} if file_format == "csv" else {}
        self.pd_kwargs = for_csv | (pd_kwargs or pd_csv_kwargs or {})

    def execute(self, context: Any) -> None:
        source = import_string("airflow.providers.mysql.hooks.mysql.MySqlHook")(self.mysql_conn_id)
        # Or a NULL would turn the whole numbers of its column into fractions.
        frame = source.get_pandas_df(self.query).convert_dtypes()
        with TemporaryFile() as file:
            getattr(frame, f"to_{self.file_format}")(file, **self.pd_kwargs)
            file.seek(0)
            target = S3Hook(aws_conn_id=self.aws_conn_id, verify=self.verify)
            target.load_file_obj(file, self.s3_key, self.s3_bucket, replace=self.replace)
