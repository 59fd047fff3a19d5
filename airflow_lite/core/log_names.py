"""What the template of a log's file name is filled in with."""

from types import SimpleNamespace
from typing import Any

from msgspec.structs import asdict

from airflow_lite.core.records import InstanceRecord, RunRecord


def confined(path: str) -> str:
    """An id may consist of dots, and must not lead out of the folder."""
    parts = filter(None, path.split("/"))
    return "/".join("_" * len(part) if part in (".", "..") else part for part in parts)


def log_fields(run: RunRecord, instance: InstanceRecord) -> dict[str, Any]:
    date = run.sort_date
    ti = SimpleNamespace(**asdict(instance), execution_date=date, logical_date=date)
    return {
        "ti": ti,
        "task_instance": ti,
        "dag_id": instance.dag_id,
        "task_id": instance.task_id,
        "run_id": instance.run_id,
        "map_index": instance.map_index,
        "index_folder": f"map_index={instance.map_index}/" if instance.map_index >= 0 else "",
        "try_number": instance.try_number,
        "execution_date": date.isoformat(),
        "logical_date": date.isoformat(),
        "data_interval_start": (run.data_interval_start or date).isoformat(),
        "data_interval_end": (run.data_interval_end or date).isoformat(),
        "ts": date.isoformat(),
        "ts_nodash": f"{date:%Y%m%dT%H%M%S}",
        "ds": date.date().isoformat(),
        "ds_nodash": f"{date:%Y%m%d}",
    }
