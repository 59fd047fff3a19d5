"""Runs the tries of a DAG object in the calling process, where debuggers and mocks reach them."""

import asyncio
import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from unittest.mock import patch

from msgspec.structs import replace

from airflow_lite.config.settings import current_settings
from airflow_lite.core.clock import utcnow
from airflow_lite.core.input_requests import INPUT_TRIGGER
from airflow_lite.core.launch import Callback, Deferral, Launch, Outcome
from airflow_lite.core.states import TaskState
from airflow_lite.executors.in_process import FollowUp, InProcessExecutor
from airflow_lite.operators.triggers.firing import Firing
from airflow_lite.sdk.dag import DAG
from airflow_lite.sdk.execution import Try, run_callback
from airflow_lite.sdk.masking import masker
from airflow_lite.store.database import Store


class InlineTries:
    def __init__(self, dag: DAG, mark_success: str | re.Pattern[str] | None = None) -> None:
        self._dags = {each.dag_id: each for each in (dag, *dag.subdags)}
        self._mark_success = mark_success
        self.latest: Try | None = None

    def executor(self, store: Store) -> InProcessExecutor:
        return InProcessExecutor(store, self.run, self._call_back)

    def run(self, launch: Launch) -> tuple[Outcome, FollowUp]:
        """A task that defers waits for its trigger right here."""
        if self._mark_success and re.fullmatch(self._mark_success, launch.instance.task_id):
            return Outcome(TaskState.SUCCESS, utcnow()), lambda state: None
        attempt = self.latest = Try(self._dags[launch.instance.dag_id], launch)
        outcome = attempt.run(lambda started: None)
        if isinstance(attempt.error, KeyboardInterrupt):
            raise attempt.error
        if outcome.deferral:
            ended = asyncio.run(_wait(outcome.deferral, launch, outcome))
            return self.run(replace(launch, deferral=ended, resumptions=launch.resumptions + 1))
        return outcome, attempt.follow_up

    def _call_back(self, callback: Callback) -> None:
        run_callback(self._dags[callback.run.dag_id], callback)


async def _wait(deferral: Deferral, launch: Launch, outcome: Outcome) -> Deferral:
    """Return the deferral with its event or its error, or as it was if it timed out."""
    if deferral.trigger_class == INPUT_TRIGGER and outcome.resume_at is None:
        advice = "Use --use-executor and `tasks answer`, or --mark-success-pattern."
        return replace(deferral, error=f"No one can answer a task in this process. {advice}")
    ends, firing = [deferral], Firing(deferral, launch.instance)
    running = asyncio.create_task(firing.run(ends.append))
    seconds = (outcome.resume_at - utcnow()).total_seconds() if outcome.resume_at else None
    try:
        await asyncio.wait([running], timeout=seconds)
    finally:
        firing.give_up(is_overruled=False)  # asyncio.run cancels it, and lets it clean up.
    return ends[-1]


class _MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return masker().text(super().format(record))


@contextmanager
def task_surroundings(variables: Mapping[str, str] | None = None) -> Iterator[None]:
    """Show the tasks' logs, and afterwards put back what tasks did to the environment."""
    root, settings = logging.getLogger(), current_settings()
    handler, level = logging.StreamHandler(sys.stdout), root.level
    handler.setFormatter(_MaskingFormatter(settings.log_format))
    if not root.handlers:  # pytest, for one, brings its own.
        root.addHandler(handler)
    root.setLevel(settings.logging_level.upper())
    try:
        with patch.dict(os.environ, variables or {}):
            yield
    finally:
        root.removeHandler(handler)
        root.setLevel(level)
