"""The base of operators that choose which of their downstream tasks run."""

from collections.abc import Iterator
from typing import Any

from airflow_lite.operators.skipping import Branches, SkipMixin
from airflow_lite.sdk.operator import BaseOperator


class BranchMixIn(SkipMixin):
    def do_branch(self, context: Any, branches_to_execute: Branches) -> Branches:
        if isinstance(branches_to_execute, Iterator):
            branches_to_execute = list(branches_to_execute)  # It is also the task's result.
        self.skip_all_except(context["ti"], branches_to_execute)
        return branches_to_execute


class BaseBranchOperator(BaseOperator, BranchMixIn):
    def choose_branch(self, context: Any) -> Branches:
        """Return the id or ids to follow. None skips every downstream task."""
        raise NotImplementedError(f"{type(self).__name__} must define choose_branch.")

    def execute(self, context: Any) -> Any:
        return self.do_branch(context, self.choose_branch(context))
