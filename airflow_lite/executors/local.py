"""Executors that run tasks on the scheduler's machine, under its own supervisor."""

from typing import Any

from airflow_lite.executors.base import BaseExecutor, TicketKey


class LocalExecutor(BaseExecutor):
    def __init__(self, parallelism: int = 0) -> None:
        super().__init__(parallelism)
        self._batch: list[str] = []

    def execute_async(
        self,
        key: TicketKey,
        command: list[str],
        queue: str | None = None,
        executor_config: Any = None,
    ) -> None:
        self._batch.append(command[-1])
        self.success(key)

    def sync(self) -> None:
        if self._batch:
            self.supervisor.submit(self._batch)
            self._batch = []


class SequentialExecutor(LocalExecutor):
    def __init__(self, parallelism: int = 1) -> None:
        super().__init__(parallelism=1)
