"""Shows which task instances an action will touch, and touches no others."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from flask import flash, request
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import Conflict
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import TaskState
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import access
from airflow_lite.web.auth.permissions import EDIT
from airflow_lite.web.pages.forms import form_page


class Change(NamedTuple):
    instance: InstanceRecord
    state: TaskState | None


@dataclass(kw_only=True)
class Plan:
    verb: str
    """The text of the button."""
    target: str
    changes: Sequence[Change]
    apply: Callable[[], None]
    report: str
    """What is said afterwards."""
    runs: Sequence[RunRecord] = ()
    """The runs whose own state is set."""
    options: dict[str, bool] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        row_ids = sorted(change.instance.id for change in self.changes)
        return hashlib.blake2b(repr(row_ids).encode(), digest_size=12).hexdigest()


def chosen_options(**defaults: bool) -> dict[str, bool]:
    """A box that is not ticked is not sent, so `chosen` tells that from a first visit."""
    if arguments.flag("chosen"):
        return {name: arguments.flag(name) for name in defaults}
    return defaults


def confirm(plan: Plan) -> ResponseReturnValue:
    touched = {change.instance.dag_id for change in plan.changes} | {r.dag_id for r in plan.runs}
    access().require_dags(EDIT, touched)

    def submit() -> str:
        if request.form.get("previewed") != plan.digest:
            raise Conflict("The list has changed since it was shown. Look at it again.")
        plan.apply()
        flash(plan.report)
        return arguments.next_address()

    return form_page("actions/confirm.html", submit, plan=plan)
