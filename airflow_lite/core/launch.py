"""What a task's process is told, and what it reports."""

from datetime import datetime
from typing import Any, Literal

from msgspec.structs import replace

from airflow_lite.core.codec import Data
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import TaskState

TOKEN_VARIABLE = "AIRFLOW_LITE_LAUNCH"
"""Set in the environment of a task, so that its detached descendants can be found."""


class Deferral(Data):
    """A try that waits for a trigger. The texts are JSON as XCom encodes it."""

    trigger_class: str
    trigger_kwargs: str
    method: str
    method_kwargs: str
    event: str | None = None
    """The payload, once the trigger has fired. With no `error` either, the wait timed out."""
    error: str | None = None


class Launch(Data, kw_only=True, tag=True):
    """One start of a process for a task instance. A try is one launch unless it is suspended."""

    token: str
    fileloc: str
    run: RunRecord
    instance: InstanceRecord
    log_path: str | None = None
    """Absolute. None writes to the terminal."""
    first_start_date: datetime | None = None
    """When the first try since the last clear began. A sensor's timeout counts from here."""
    resumptions: int = 0
    """How many launches this try has had before."""
    deferral: Deferral | None = None
    test_mode: bool = False


class Started(Data, tag=True):
    """The templates are rendered, and the operator is about to execute."""

    pid: int
    rendered_fields: dict[str, Any]
    """JSON, masked and cut to `[core] max_templated_field_length`."""
    timeout: float | None = None
    """Seconds of `execution_timeout` that are left."""


class DatasetUpdate(Data):
    uri: str
    extra: dict[str, Any] = {}
    aliases: tuple[str, ...] = ()
    """The aliases (`alias:<name>`) that it was published through."""
    partition_key: str | None = None


class Outcome(Data, tag=True):
    """How a launch ended. All of it is stored in one transaction."""

    state: TaskState
    end_date: datetime
    error: str | None = None
    """The exception in a line or a few, masked."""
    xcoms: dict[str, str] = {}
    """What the operator returned, as JSON text by key."""
    output_length: int | None = None
    """What `Length` counts. A mapped instance gives 1 if it returned something."""
    skips: tuple[str, ...] = ()
    """Downstream tasks that this result rules out, as a branch does."""
    updates: tuple[DatasetUpdate, ...] = ()
    resume_at: datetime | None = None
    """When to poke again, when a deferral times out, or when a retry policy wants the retry."""
    deferral: Deferral | None = None
    rendered_map_index: str | None = None
    extra_links: dict[str, str] = {}
    was_interrupted: bool = False
    """By a timeout or a signal, so what it started must be ended too."""
    has_follow_up: bool = False
    """The task has callbacks, listeners or email, which are due once this is stored."""
    start: Started | None = None
    """Set by the supervisor, if the task ended before its start was stored."""

    @classmethod
    def failure(cls, instance: InstanceRecord, error: str, now: datetime) -> "Outcome":
        has_retries = instance.try_number <= instance.max_tries
        return cls(TaskState.UP_FOR_RETRY if has_retries else TaskState.FAILED, now, error)


class Callback(Data, kw_only=True, tag=True):
    """User code that is due because of something that has been stored."""

    kind: Literal["task", "run", "sla", "deadline"]
    fileloc: str
    run: RunRecord
    instance: InstanceRecord | None = None
    """For a task, with the state it ended in. For a run, the instance that decided its end."""
    reason: str = ""
    """The task's error, or why the run ended: success, task_failure, timed_out..."""
    late_task_ids: tuple[str, ...] = ()
    deadline: tuple[int, datetime] | None = None
    """Which of the DAG's deadlines was missed, and when it was."""
    log_path: str | None = None

    @classmethod
    def after(cls, launch: Launch, outcome: Outcome, state: TaskState) -> "Callback":
        """Return a task's follow-up, in the form that another process can run."""
        return cls(
            kind="task",
            fileloc=launch.fileloc,
            run=launch.run,
            instance=replace(launch.instance, state=state, end_date=outcome.end_date),
            reason=outcome.error or "",
            log_path=launch.log_path,
        )
