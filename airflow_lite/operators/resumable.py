"""Lets the retry of an operator go back to the outside job that an earlier try submitted."""

from abc import ABC, abstractmethod
from typing import Any

from airflow_lite.sdk.logging_mixin import task_log


class ResumableJobMixin(ABC):
    """`execute` calls `execute_resumable`. The job's id is kept in the task's state store."""

    external_id_key = "remote_job_id"

    def __init__(self, *, durable: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.durable = durable

    def execute_resumable(self, context: Any) -> Any:
        """Submit a job, unless an earlier try's is still running or has succeeded."""
        store = context.get("task_state_store") if self.durable else None
        if store is not None and (job := store.get(self.external_id_key)):
            status = self.get_job_status(job, context)
            if self.is_job_active(status):
                task_log.info("The job %s of an earlier try is %s. Waiting for it.", job, status)
                # Some operators return their result from there when they have reconnected.
                result = self.poll_until_complete(job, context)
                return self.get_job_result(job, context) if result is None else result
            if self.is_job_succeeded(status):
                task_log.info("The job %s of an earlier try has succeeded.", job)
                return self.get_job_result(job, context)
            task_log.info("The job %s of an earlier try is %s. Submitting another.", job, status)
        job = self.submit_job(context)
        if store is not None and job is not None:
            store.set(self.external_id_key, job)
        self.poll_until_complete(job, context)
        return self.get_job_result(job, context)

    @abstractmethod
    def submit_job(self, context: Any) -> Any:
        """Return the job's id, as anything that JSON can hold."""

    @abstractmethod
    def get_job_status(self, external_id: Any, context: Any) -> str:
        """Return the outside system's own word for it."""

    @abstractmethod
    def is_job_active(self, status: str) -> bool: ...

    @abstractmethod
    def is_job_succeeded(self, status: str) -> bool: ...

    @abstractmethod
    def poll_until_complete(self, external_id: Any, context: Any) -> Any:
        """Return when the job has succeeded, and raise when it has failed."""

    @abstractmethod
    def get_job_result(self, external_id: Any, context: Any) -> Any: ...
