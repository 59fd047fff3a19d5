"""Loads a folder of DAG files into this process, as users' tests do."""

import os
import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.core.requests import GetDag
from airflow_lite.parsing.folder import Folder
from airflow_lite.runtime.loader import load_dags
from airflow_lite.runtime.parse import explain_failure
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.exceptions import AirflowDagDuplicatedIdException
from airflow_lite.sdk.validation import validate

FilePath = str | os.PathLike[str]


class FileLoadStat(NamedTuple):
    file: str
    duration: timedelta
    dag_num: int
    task_num: int
    dags: str


class DagBag:
    def __init__(
        self,
        dag_folder: FilePath | None = None,
        include_examples: bool = False,
        safe_mode: bool | None = None,
        read_dags_from_db: bool = False,
        store_serialized_dags: bool = False,
        load_op_links: bool = True,
        collect_dags: bool = True,
    ) -> None:
        """There are no examples to include. DAGs "from the database" are loaded on demand."""
        self.dag_folder = dag_folder or str(current_settings().dags_folder)
        self.dags: dict[str, DAG] = {}
        self.import_errors: dict[str, str] = {}
        self.dagbag_stats: list[FileLoadStat] = []
        self.read_dags_from_db = read_dags_from_db or store_serialized_dags
        if collect_dags and not self.read_dags_from_db:
            self.collect_dags(safe_mode=safe_mode)

    @property
    def dag_ids(self) -> list[str]:
        return list(self.dags)

    def size(self) -> int:
        return len(self.dags)

    def get_dag(self, dag_id: str, session: Any = None) -> DAG | None:
        if self.read_dags_from_db and dag_id not in self.dags:
            record = ask(GetDag(dag_id))
            if record and record.is_active:
                self.process_file(record.fileloc)
        return self.dags.get(dag_id)

    def collect_dags(
        self,
        dag_folder: FilePath | None = None,
        only_if_updated: bool = True,
        include_examples: bool = False,
        safe_mode: bool | None = None,
    ) -> None:
        root = Path(dag_folder or self.dag_folder).absolute()
        if root.is_dir() and str(root) not in sys.path:
            sys.path.append(str(root))  # Its files import their neighbours, as in a dags folder.
        settings = Settings()
        if safe_mode is not None:
            vars(settings)["dag_discovery_safe_mode"] = safe_mode
        for path in Folder(settings, root).dag_files():
            began = time.monotonic()
            dags = self.process_file(path)
            took = timedelta(seconds=time.monotonic() - began)
            tasks, ids = sum(len(dag.tasks) for dag in dags), [dag.dag_id for dag in dags]
            name = path.removeprefix(str(root)) or path
            self.dagbag_stats.append(FileLoadStat(name, took, len(dags), tasks, str(ids)))

    def collect_dags_from_db(self) -> None:
        self.collect_dags(current_settings().dags_folder)

    def process_file(
        self, filepath: FilePath, only_if_updated: bool = True, safe_mode: bool = True
    ) -> list[DAG]:
        """Return the file's DAGs. What goes wrong is put into `import_errors`."""
        path, found = os.path.abspath(filepath), []
        self.import_errors.pop(path, None)
        try:
            dags = load_dags(current_settings(), path)
        except (Exception, SystemExit) as error:
            self.import_errors[path], dags = explain_failure(error), {}
        for dag in dags.values():
            try:
                self.bag_dag(dag)
                found.append(dag)
            except Exception as error:
                self.import_errors[path] = f"{type(error).__name__}: {error}"
        return found

    def bag_dag(self, dag: DAG, root_dag: DAG | None = None) -> None:
        validate(dag)
        if (other := self.dags.get(dag.dag_id)) and other.fileloc != dag.fileloc:
            raise AirflowDagDuplicatedIdException(
                f"The DAG id {dag.dag_id!r} in {dag.fileloc} is already used in {other.fileloc}."
            )
        self.dags[dag.dag_id] = dag

    def dagbag_report(self) -> str:
        return "\n".join(
            f"{stat.file}: {stat.dag_num} DAGs, {stat.task_num} tasks, {stat.duration}"
            for stat in self.dagbag_stats
        )
