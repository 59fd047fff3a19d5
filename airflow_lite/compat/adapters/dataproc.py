"""The Dataproc operators of each kind of job, over the one that takes any job."""

import os
import re
import uuid
from collections.abc import Sequence
from typing import Any, ClassVar

from airflow.providers.google.cloud.hooks.dataproc import DataprocHook
from airflow.providers.google.cloud.hooks.gcs import GCSHook
from airflow.providers.google.cloud.operators.dataproc import DataprocSubmitJobOperator

from airflow_lite.compat.restoring.arguments import accept


class _JobOperator(DataprocSubmitJobOperator):
    """Field names are those of the jobs of Dataproc's API."""

    job_type: ClassVar[str]
    template_fields: Sequence[str] = (
        *DataprocSubmitJobOperator.template_fields,
        *("job_name", "cluster_name", "dataproc_properties", "dataproc_jars", "labels"),
    )

    def __init_subclass__(cls, engine: str = "", **kwargs: Any) -> None:
        """Airflow 1.10 had the engine in two names, as in `dataproc_hive_jars`."""
        super().__init_subclass__(**kwargs)
        if engine:
            kinds = ("properties", "jars")
            accept(cls, "__init__", {f"dataproc_{engine}_{k}": f"dataproc_{k}" for k in kinds})

    def __init__(
        self,
        *,
        job_name: str = "{{ task.task_id }}_{{ ds_nodash }}",
        cluster_name: str = "cluster-1",
        region: str = "global",
        dataproc_properties: dict[str, str] | None = None,
        dataproc_jars: list[str] | None = None,
        labels: dict[str, str] | None = None,
        job_error_states: set[str] | None = None,
        **kwargs: Any,
    ) -> None:
        if set(job_error_states or ()) - {"ERROR", "CANCELLED"}:
            raise ValueError("job_error_states cannot be chosen. ERROR and CANCELLED fail a task.")
        super().__init__(job={}, region=region, **kwargs)
        self.job_name, self.cluster_name, self.labels = job_name, cluster_name, labels
        self.dataproc_properties, self.dataproc_jars = dataproc_properties, dataproc_jars

    def execute(self, context: Any) -> Any:
        shared = {"properties": self.dataproc_properties, "jar_file_uris": self.dataproc_jars}
        job_id = re.sub(r"[^\w-]", "_", self.job_name, flags=re.ASCII)[:91]
        self.job = {
            "reference": {"job_id": f"{job_id}_{uuid.uuid4().hex[:8]}"},
            "placement": {"cluster_name": self.cluster_name},
            "labels": self.labels or {},
            self.job_type: {name: part for name, part in (shared | self._work()).items() if part},
        }
        return super().execute(context)

    def _work(self) -> dict[str, Any]:
        raise NotImplementedError


class _QueryOperator(_JobOperator):
    template_fields = (*_JobOperator.template_fields, "query", "query_uri", "variables")

    def __init__(
        self,
        *,
        query: str | list[str] | None = None,
        query_uri: str | None = None,
        variables: dict[str, str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.query, self.query_uri, self.variables = query, query_uri, variables

    def _work(self) -> dict[str, Any]:
        queries = {"queries": [self.query] if isinstance(self.query, str) else self.query}
        source = {"query_list": queries} if self.query else {"query_file_uri": self.query_uri}
        return {**source, "script_variables": self.variables}


class DataprocSubmitHiveJobOperator(_QueryOperator, engine="hive"):
    job_type, template_ext = "hive_job", (".q", ".hql")


class DataprocSubmitPigJobOperator(_QueryOperator, engine="pig"):
    job_type, template_ext = "pig_job", (".pg", ".pig")


class DataprocSubmitSparkSqlJobOperator(_QueryOperator, engine="spark"):
    job_type, template_ext = "spark_sql_job", (".q",)


class _ProgramOperator(_JobOperator):
    template_fields = (*_JobOperator.template_fields, "arguments")

    def __init__(
        self,
        *,
        arguments: list[str] | None = None,
        archives: list[str] | None = None,
        files: list[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.arguments, self.archives, self.files = arguments, archives, files

    def _work(self) -> dict[str, Any]:
        return {"args": self.arguments, "archive_uris": self.archives, "file_uris": self.files}


class _JarOperator(_ProgramOperator):
    def __init__(
        self, *, main_jar: str | None = None, main_class: str | None = None, **kwargs: Any
    ) -> None:
        if main_jar and main_class:
            raise ValueError("Give main_jar or main_class. A class's jar goes in dataproc_jars.")
        super().__init__(**kwargs)
        self.main_jar, self.main_class = main_jar, main_class

    def _work(self) -> dict[str, Any]:
        return super()._work() | {"main_jar_file_uri": self.main_jar, "main_class": self.main_class}


class DataprocSubmitHadoopJobOperator(_JarOperator, engine="hadoop"):
    job_type = "hadoop_job"


class DataprocSubmitSparkJobOperator(_JarOperator, engine="spark"):
    job_type = "spark_job"


class DataprocSubmitPySparkJobOperator(_ProgramOperator, engine="pyspark"):
    job_type = "pyspark_job"
    template_fields = (*_ProgramOperator.template_fields, "main")

    def __init__(self, *, main: str, pyfiles: list[str] | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.main, self.pyfiles = main, pyfiles

    def _work(self) -> dict[str, Any]:
        main = self.main if "://" in self.main else self._uploaded(self.main)
        return super()._work() | {"main_python_file_uri": main, "python_file_uris": self.pyfiles}

    def _uploaded(self, path: str) -> str:
        """Put a file of this machine into the cluster's own bucket, and return its URI."""
        login = {"gcp_conn_id": self.gcp_conn_id, "impersonation_chain": self.impersonation_chain}
        cluster = DataprocHook(**login).get_cluster(
            project_id=self.project_id, region=self.region, cluster_name=self.cluster_name
        )
        bucket, name = cluster.config.config_bucket, f"{uuid.uuid4().hex}_{os.path.basename(path)}"
        GCSHook(**login).upload(bucket_name=bucket, object_name=name, filename=path)
        return f"gs://{bucket}/{name}"
