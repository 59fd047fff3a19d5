"""Where the log of a try goes."""

import os
from contextlib import suppress
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError
from msgspec.structs import asdict

from airflow_lite.config.settings import Settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import UserError
from airflow_lite.core.launch import Launch
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, RunType
from airflow_lite.wire.log_file import open_log


class LogPaths:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.base_log_folder
        text = settings.log_filename_template
        if "map_index" not in text:  # As in 1.10's layout. Mapped instances would share a file.
            head, slash, tail = text.rpartition("/")
            index = "{{ index_folder }}" if "{{" in text else "{index_folder}"
            text = f"{head}{slash}{index}{tail}"
        try:
            is_jinja = "{{" in text
            self._render = (
                Template(text, undefined=StrictUndefined).render if is_jinja else text.format
            )
            is_per_try = self._example(1) != self._example(2)
        except (TemplateError, KeyError, ValueError, AttributeError, IndexError) as error:
            raise UserError(
                f"[logging] log_filename_template cannot be filled in: {error}"
            ) from None
        if not is_per_try:
            raise UserError("[logging] log_filename_template must use try_number.")

    def make_folder(self) -> None:
        with suppress(OSError):  # Each task says so itself, if it cannot write its log.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def relative(self, launch: Launch) -> str:
        parts = self._render(**_fields(launch.run, launch.instance)).split("/")
        # An id may consist of dots, and must not lead out of the folder.
        return "/".join("_" * len(part) if part in (".", "..") else part for part in parts if part)

    def absolute(self, relative: str) -> str:
        return os.path.join(self._folder, relative)

    def of_dag_callbacks(self, dag_id: str) -> str:
        return self.absolute(os.path.join("callbacks", f"{dag_id}.log"))

    def _example(self, try_number: int) -> str:
        ids: dict[str, Any] = {"dag_id": "dag", "run_id": "run"}
        run = RunRecord(
            **ids, run_type=RunType.MANUAL, state=RunState.RUNNING, run_after=datetime.min
        )
        instance = InstanceRecord(**ids, task_id="task", try_number=try_number)
        return self._render(**_fields(run, instance))


def add_to_log(path: str | None, text: str) -> None:
    """Say in a try's log what its own process could not."""
    if path:
        with suppress(OSError), open(open_log(path), "a", encoding="utf-8") as file:
            file.write(
                f"[{utcnow().isoformat(' ', 'milliseconds')}] {{supervisor}} ERROR - {text}\n"
            )


def _fields(run: RunRecord, instance: InstanceRecord) -> dict[str, Any]:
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
