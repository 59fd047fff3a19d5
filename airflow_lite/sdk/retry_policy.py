"""Retry policies, which decide from the exception whether and when a task is tried again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum
from typing import Any

from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.task_options import as_list


class RetryAction(Enum):
    RETRY = "retry"
    FAIL = "fail"
    RESCHEDULE = "reschedule"
    """Run again without using up a retry."""
    DEFAULT = "default"


@dataclass(frozen=True)
class RetryDecision:
    action: RetryAction = RetryAction.DEFAULT
    retry_delay: timedelta | None = None
    reason: str | None = None
    max_reschedules: int | None = None
    reschedule_timeout: timedelta | None = None

    def __post_init__(self) -> None:
        is_unbounded = self.max_reschedules is None and self.reschedule_timeout is None
        if self.action is RetryAction.RESCHEDULE and is_unbounded:
            raise ValueError("RESCHEDULE needs max_reschedules or reschedule_timeout.")

    @classmethod
    def fail(cls, reason: str | None = None) -> RetryDecision:
        return cls(RetryAction.FAIL, reason=reason)

    @classmethod
    def retry(cls, delay: timedelta | None = None, reason: str | None = None) -> RetryDecision:
        return cls(RetryAction.RETRY, delay, reason)

    @classmethod
    def reschedule(cls, delay: timedelta | None = None, **bounds: Any) -> RetryDecision:
        return cls(RetryAction.RESCHEDULE, delay, **bounds)

    @classmethod
    def default(cls) -> RetryDecision:
        return cls()


class RetryRule:
    def __init__(
        self,
        exception: Any,
        action: RetryAction = RetryAction.RETRY,
        retry_delay: timedelta | None = None,
        reason: str | None = None,
        match_subclasses: bool = True,
        max_reschedules: int | None = None,
        reschedule_timeout: timedelta | None = None,
    ) -> None:
        """`exception` is a class, its dotted path, or a list of those."""
        self.exception, self.match_subclasses = exception, match_subclasses
        self.decision = RetryDecision(
            action, retry_delay, reason, max_reschedules, reschedule_timeout
        )

    def matches(self, exc: BaseException) -> bool:
        for given in as_list(self.exception):
            try:
                kind = import_string(given) if isinstance(given, str) else given
            except ImportError as error:
                task_log.warning("A retry rule names an exception that is not there: %s", error)
                continue
            if isinstance(exc, kind) if self.match_subclasses else type(exc) is kind:
                return True
        return False


class RetryPolicy:
    def evaluate(
        self, exception: BaseException, try_number: int, max_tries: int, context: Any = None
    ) -> RetryDecision:
        raise NotImplementedError(f"{type(self).__name__} must define evaluate.")


class ExceptionRetryPolicy(RetryPolicy):
    """The first rule that matches decides."""

    def __init__(self, rules: list[RetryRule], default: RetryAction = RetryAction.DEFAULT) -> None:
        self.rules, self._otherwise = rules, RetryDecision(default)

    def evaluate(
        self, exception: BaseException, try_number: int, max_tries: int, context: Any = None
    ) -> RetryDecision:
        return next((r.decision for r in self.rules if r.matches(exception)), self._otherwise)


class ChainRetryPolicy(RetryPolicy):
    """The first policy with an opinion decides. One that fails has none."""

    def __init__(self, policies: Sequence[RetryPolicy]) -> None:
        self.policies = policies

    def evaluate(
        self, exception: BaseException, try_number: int, max_tries: int, context: Any = None
    ) -> RetryDecision:
        for policy in self.policies:
            try:
                decision = policy.evaluate(exception, try_number, max_tries, context)
                if decision.action is not RetryAction.DEFAULT:
                    return decision
            except Exception:
                task_log.exception("The retry policy %s failed", type(policy).__name__)
        return RetryDecision()
