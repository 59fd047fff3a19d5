"""Repeats an action that a deadlock or a dropped connection has undone."""

import functools
import random
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from sqlalchemy.exc import DBAPIError

from airflow_lite.store.database import Unavailable

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_PAUSES = (0.02, 0.1, 0.4, 1.5)


def retried(action: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function that only reads, or whose writes are all in one transaction."""

    @functools.wraps(action)
    def attempt(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        for pause in _PAUSES:
            try:
                return action(*arguments, **named)
            except Unavailable as error:
                if _may_have_committed(error):
                    raise
            time.sleep(pause * random.uniform(0.5, 1))  # So that rivals do not meet again.
        return action(*arguments, **named)

    return attempt


def _may_have_committed(error: DBAPIError) -> bool:
    return error.connection_invalidated and error.statement is None
