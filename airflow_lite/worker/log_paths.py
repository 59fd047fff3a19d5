"""Where the log of a try goes."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from airflow_lite.config.settings import Settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.errors import UserError
from airflow_lite.core.launch import Launch
from airflow_lite.core.log_names import confined, log_fields
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import RunState, RunType
from airflow_lite.wire.log_file import open_log


class LogPaths:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.base_log_folder
        text = settings.log_filename_template
        if "map_index" not in text:  # Mapped instances would share a file.
            head, slash, tail = text.rpartition("/")
            index = "{{ index_folder }}" if "{{" in text else "{index_folder}"
            text = f"{head}{slash}{index}{tail}"
        try:
            self._render = _in_jinja(text) if "{{" in text else text.format
            is_per_try = self._example(1) != self._example(2)
        except Exception as error:
            raise UserError(
                f"[logging] log_filename_template cannot be filled in: {error}"
            ) from None
        if not is_per_try:
            raise UserError("[logging] log_filename_template must use try_number.")

    def make_folder(self) -> None:
        with suppress(OSError):  # Each task says so itself, if it cannot write its log.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def relative(self, launch: Launch) -> str:
        return confined(self._render(**log_fields(launch.run, launch.instance)))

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
        return self._render(**log_fields(run, instance))


def _in_jinja(text: str) -> Callable[..., str]:
    from jinja2 import StrictUndefined, Template  # The default layout saves its memory.

    template: Template = Template(text, undefined=StrictUndefined)
    return template.render


def add_to_log(path: str | None, text: str) -> None:
    """Say in a try's log what its own process could not."""
    if path:
        with suppress(OSError), open(open_log(path), "a", encoding="utf-8") as file:
            file.write(
                f"[{utcnow().isoformat(' ', 'milliseconds')}] {{supervisor}} ERROR - {text}\n"
            )
