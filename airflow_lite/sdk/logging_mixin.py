"""The `log` attribute of operators and hooks."""

import logging
from typing import Any


class LoggingMixin:
    _log: logging.Logger | None = None
    _logger_name: str | None = None

    def __init__(self, context: Any = None) -> None:
        super().__init__()

    @classmethod
    def logger(cls) -> logging.Logger:
        return logging.getLogger(f"airflow.task.{cls.__name__}")

    @property
    def log(self) -> logging.Logger:
        if self._log is not None:
            return self._log
        if self._logger_name:
            return logging.getLogger(f"airflow.task.{self._logger_name}")
        return self.logger()

    @log.setter
    def log(self, logger: logging.Logger) -> None:
        self._log = logger


task_log = logging.getLogger("airflow.task")
