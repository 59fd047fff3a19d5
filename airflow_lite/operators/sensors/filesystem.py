"""Waits for a file."""

import os
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from airflow_lite.operators.hooks import FSHook
from airflow_lite.operators.sensors.base import BaseSensorOperator, is_deferrable
from airflow_lite.operators.triggers.file import FileTrigger, has_files


class FileSensor(BaseSensorOperator):
    """`filepath` is a glob pattern, relative to the folder of the Connection."""

    template_fields: Sequence[str] = ("filepath", "fs_conn_id")
    ui_color = "#91818a"

    def __init__(
        self,
        filepath: str,
        fs_conn_id: str = "fs_default",
        recursive: bool = False,
        deferrable: bool | None = None,
        start_from_trigger: bool = False,
        trigger_kwargs: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.filepath = filepath
        self.fs_conn_id = fs_conn_id
        self.recursive = recursive
        self.deferrable = start_from_trigger or is_deferrable(deferrable)
        self.trigger_kwargs = trigger_kwargs if start_from_trigger else None

    @cached_property
    def path(self) -> str:
        return os.path.join(FSHook(self.fs_conn_id).get_path(), self.filepath)

    def poke(self, context: Any) -> bool:
        self.log.info("Looking for %s", self.path)
        return has_files(self.path, self.recursive)

    def execute(self, context: Any) -> Any:
        if not self.deferrable:
            return super().execute(context)
        if self.trigger_kwargs or not self.poke(context):
            arguments: dict[str, Any] = {
                "filepath": self.path,
                "recursive": self.recursive,
                "poke_interval": self.poke_interval,
            }
            self.defer(
                trigger=FileTrigger(**arguments | (self.trigger_kwargs or {})),
                method_name="execute_complete",
                timeout=timedelta(seconds=self.timeout),
            )
        return None

    def execute_complete(self, context: Any, event: Any = None) -> None:
        self.log.info("Found %s", self.path)
