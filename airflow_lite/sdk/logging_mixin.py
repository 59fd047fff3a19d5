"""The `log` attribute of operators and hooks."""

import logging
from typing import Any


def _logger_of(kind: type) -> logging.Logger:
    return logging.getLogger(f"airflow.task.{kind.__name__}")


class _ClassLogger:
    """Airflow 2 calls `cls.logger()`, and files from before 1.10 write `self.logger.info()`."""

    def __init__(self, kind: type = object) -> None:
        self._kind = kind

    def __get__(self, instance: object, owner: type) -> "_ClassLogger":
        return _ClassLogger(owner)

    def __call__(self) -> logging.Logger:
        return _logger_of(self._kind)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self(), name)


class LoggingMixin:
    _log: logging.Logger | None = None
    _logger_name: str | None = None
    logger = _ClassLogger()

    def __init__(self, context: Any = None) -> None:
        super().__init__()

    @property
    def log(self) -> logging.Logger:
        if self._log is not None:
            return self._log
        if self._logger_name:
            return logging.getLogger(f"airflow.task.{self._logger_name}")
        return _logger_of(type(self))  # Subclasses often have a `logger` of their own.

    @log.setter
    def log(self, logger: logging.Logger) -> None:
        self._log = logger


task_log = logging.getLogger("airflow.task")
