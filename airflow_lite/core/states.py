"""The states of runs and task instances, under Airflow's names."""

from enum import StrEnum


class TaskState(StrEnum):
    """A task instance that nothing has happened to yet has the state None."""

    SCHEDULED = "scheduled"
    QUEUED = "queued"
    RUNNING = "running"
    SUCCESS = "success"
    RESTARTING = "restarting"
    FAILED = "failed"
    UP_FOR_RETRY = "up_for_retry"
    UP_FOR_RESCHEDULE = "up_for_reschedule"
    UPSTREAM_FAILED = "upstream_failed"
    SKIPPED = "skipped"
    DEFERRED = "deferred"
    REMOVED = "removed"


class RunState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCESS = "success"
    FAILED = "failed"


class RunType(StrEnum):
    SCHEDULED = "scheduled"
    MANUAL = "manual"
    BACKFILL_JOB = "backfill"
    DATASET_TRIGGERED = "dataset_triggered"
    ASSET_TRIGGERED = "asset_triggered"

    @classmethod
    def from_run_id(cls, run_id: str) -> "RunType":
        return next((kind for kind in cls if run_id.startswith(f"{kind}__")), cls.MANUAL)


SUCCEEDED = frozenset({TaskState.SUCCESS, TaskState.SKIPPED})
FAILED = frozenset({TaskState.FAILED, TaskState.UPSTREAM_FAILED})
FINISHED = SUCCEEDED | FAILED | {TaskState.REMOVED}
LAUNCHED = frozenset({TaskState.QUEUED, TaskState.RUNNING, TaskState.RESTARTING})
SUSPENDED = frozenset({TaskState.UP_FOR_RESCHEDULE, TaskState.DEFERRED})
"""Between two launches of one try."""
ACTIVE_RUN = frozenset({RunState.QUEUED, RunState.RUNNING})
