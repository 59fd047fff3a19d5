"""When a task instance that has been launched before may be launched again."""

import math
import zlib
from datetime import datetime, timedelta

from airflow_lite.core.progress import Instance
from airflow_lite.core.spec import TaskSpec
from airflow_lite.core.states import SUSPENDED, TaskState


def next_launch(task: TaskSpec, instance: Instance, longest: timedelta) -> datetime | None:
    """Return the end of the wait for a retry, the next poke or a deferral's timeout."""
    if instance.state is TaskState.UP_FOR_RETRY and instance.end_date:
        return instance.resume_at or instance.end_date + retry_delay(task, instance, longest)
    return instance.resume_at if instance.state in SUSPENDED else None


def retry_delay(task: TaskSpec, instance: Instance, longest: timedelta) -> timedelta:
    if not task.retry_backoff:
        return task.retry_delay
    # A clear gives a fresh allowance of retries, and the delay starts small again.
    failures = max(1, instance.try_number - (instance.max_tries - task.retries))
    cap = min(longest, task.max_retry_delay or longest).total_seconds()
    try:
        least = math.ceil(task.retry_delay.total_seconds() * task.retry_backoff ** (failures - 1))
    except OverflowError:
        return timedelta(seconds=cap)
    # Jitter spreads out tasks that failed together. A checksum gives every process the same.
    jitter = zlib.crc32(f"{instance.id}#{instance.try_number}".encode()) % max(least, 1)
    return timedelta(seconds=min(max(least, 1) + jitter, cap))
