"""A timeout and SIGTERM each become an exception in the task, and make it clean up."""

import os
import signal
import threading
from typing import Any, Self

from airflow_lite.sdk.exceptions import AirflowTaskTerminated, AirflowTaskTimeout
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.signals import set_handler


class Timeout:
    """`with Timeout(seconds)` raises `AirflowTaskTimeout` in a block that takes longer."""

    def __init__(
        self,
        seconds: float = 1,
        error_message: str = "Timeout",
        kind: type[BaseException] = AirflowTaskTimeout,
    ) -> None:
        self._seconds, self._message, self._kind = seconds, error_message, kind
        self._outer: Any = None

    def __enter__(self) -> None:
        if _can_handle_signals():
            handler = set_handler(signal.SIGALRM, self._expire)
            self._outer = handler, signal.setitimer(signal.ITIMER_REAL, max(self._seconds, 1e-6))

    def __exit__(self, *exception: object) -> None:
        if self._outer:
            handler, (outer_seconds, _) = self._outer
            left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
            set_handler(signal.SIGALRM, handler)
            if outer_seconds:
                signal.setitimer(
                    signal.ITIMER_REAL, max(outer_seconds - self._seconds + left, 1e-6)
                )

    def _expire(self, *_: object) -> None:
        raise self._kind(self._message)


class Interruptions:
    def __init__(self, ti: Any) -> None:
        self._ti, self._pid = ti, os.getpid()
        self._timeout: Timeout | None = None
        self._outer_handler: Any = None

    def __enter__(self) -> Self:
        if _can_handle_signals():
            self._outer_handler = set_handler(signal.SIGTERM, self._terminate)
        return self

    def time_out_in(self, seconds: float | None) -> None:
        if seconds is not None:
            limit = self._ti.task.execution_timeout
            self._timeout = Timeout(seconds, f"The task ran past its execution_timeout of {limit}.")
            self._timeout.__enter__()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._timeout:
            self._timeout.__exit__()
        if self._outer_handler is not None:
            set_handler(signal.SIGTERM, self._outer_handler)
        if isinstance(error, AirflowTaskTimeout | KeyboardInterrupt):
            self._clean_up()

    def _terminate(self, *_: object) -> None:
        if os.getpid() != self._pid:  # A child of the task, such as a worker of a Pool.
            os._exit(128 + signal.SIGTERM)
        self._clean_up()
        raise AirflowTaskTerminated("The task received SIGTERM.")

    def _clean_up(self) -> None:
        try:
            self._ti.task.on_kill()
        except Exception:
            task_log.exception("on_kill failed")


def _can_handle_signals() -> bool:
    return threading.current_thread() is threading.main_thread()
