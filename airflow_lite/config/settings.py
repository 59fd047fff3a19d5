"""The settings of a home: its airflow.cfg and the environment, as typed attributes."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from airflow_lite.config.option import Option, folder
from airflow_lite.config.sections.core import CoreSettings
from airflow_lite.config.sections.executors import ExecutorSettings
from airflow_lite.config.sections.logs import LogSettings
from airflow_lite.config.sections.mail import MailSettings
from airflow_lite.config.sections.metrics import MetricSettings
from airflow_lite.config.sections.operators import OperatorSettings
from airflow_lite.config.sections.scheduler import SchedulerSettings
from airflow_lite.config.sections.web import WebSettings
from airflow_lite.config.source import Source


class Settings(
    CoreSettings,
    LogSettings,
    ExecutorSettings,
    SchedulerSettings,
    MailSettings,
    MetricSettings,
    OperatorSettings,
    WebSettings,
):
    def __init__(self, environment: Mapping[str, str] = os.environ) -> None:
        self.home = folder(environment.get("AIRFLOW_HOME") or "~/airflow")
        config_file = folder(environment.get("AIRFLOW_CONFIG") or str(self.home / "airflow.cfg"))
        self.source = Source(config_file, environment)

    @classmethod
    def options(cls) -> list[Option[Any]]:
        declared = (value for section in cls.__mro__ for value in vars(section).values())
        return [option for option in declared if isinstance(option, Option)]

    @property
    def run_folder(self) -> Path:
        """Holds what the processes of this machine share: locks, doorbells and bytecode."""
        return self.home / "run"

    @property
    def import_folders(self) -> list[Path]:
        """Where DAG files find the user's own modules."""
        return [self.dags_folder, self.home / "config", self.plugins_folder]


@cache
def current_settings() -> Settings:
    """The settings of this process, for code that DAG files call and so cannot be handed them."""
    return Settings()
