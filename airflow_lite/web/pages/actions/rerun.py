"""Clear, mark and run: for a task, a group, a whole run, or rows ticked in a list."""

from collections.abc import Sequence
from dataclasses import replace

from flask import Blueprint, flash
from flask.typing import ResponseReturnValue

from airflow_lite.core.errors import NotFound
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.core.states import FAILED, RunState, TaskState
from airflow_lite.core.wording import counted
from airflow_lite.operations import mark as marking
from airflow_lite.operations.clear import clear as clear_instances
from airflow_lite.operations.run_task import Ignore, run_task
from airflow_lite.operations.selection import Selection, select_instances
from airflow_lite.store import instances, runs
from airflow_lite.web import arguments
from airflow_lite.web.auth.guard import actor, requires_dag, signed_in
from airflow_lite.web.auth.permissions import EDIT
from airflow_lite.web.context import db, store
from airflow_lite.web.pages.actions.plan import Change, Plan, chosen_options, confirm
from airflow_lite.web.pages.dag.subject import Subject
from airflow_lite.web.pages.forms import form_page

blueprint = Blueprint("rerun", __name__)
_FORM = ["GET", "POST"]
_RUN_STATES = (RunState.SUCCESS, RunState.FAILED, RunState.QUEUED)
_CLEAR = "clear"


@blueprint.route("/dags/<dag_id>/clear", methods=_FORM)
@requires_dag(EDIT)
def clear(dag_id: str) -> ResponseReturnValue:
    subject = Subject(dag_id)
    relatives = {"upstream": False, "downstream": True} if subject.item else {}
    options = chosen_options(past=False, future=False, **relatives, recursive=True, failed=False)
    selection = replace(
        _selection(subject, options),
        recursive=options["recursive"],
        with_setups=True,
        states=FAILED if options["failed"] else None,
    )
    plan = _clear_plan(select_instances(db(), selection), _name(subject))
    return confirm(replace(plan, options=options))


@blueprint.route("/dags/<dag_id>/mark", methods=_FORM)
@requires_dag(EDIT)
def mark(dag_id: str) -> ResponseReturnValue:
    subject = Subject(dag_id)
    state = TaskState(arguments.choice("state", marking.MARKABLE, TaskState.SUCCESS))
    options = chosen_options(past=False, future=False, upstream=False, downstream=False)
    plan = _mark_plan(select_instances(db(), _selection(subject, options)), state, _name(subject))
    return confirm(replace(plan, options=options))


@blueprint.route("/dags/<dag_id>/run", methods=_FORM)
@requires_dag(EDIT)
def run(dag_id: str) -> ResponseReturnValue:
    subject = Subject(dag_id)
    in_run = subject.required_run
    options = chosen_options(ignore_all_deps=False, ignore_task_state=False, ignore_task_deps=False)

    def submit() -> str:
        ignore = Ignore(**{name.removeprefix("ignore_"): on for name, on in options.items()})
        run_task(store(), in_run, subject.task_id, subject.map_index, ignore, by=actor())
        flash(f"{subject.task_id} is scheduled.")
        return arguments.next_address()

    return form_page("actions/run.html", submit, target=_name(subject), options=options)


@blueprint.route("/taskinstance/action", methods=_FORM)
@signed_in
def on_instances() -> ResponseReturnValue:
    action = arguments.choice("action", marking.MARKABLE, _CLEAR)
    if not (targets := instances.by_ids(db(), arguments.row_ids())):
        raise NotFound("Those task instances no longer exist.")
    name = counted(len(targets), "task instance")
    if action == _CLEAR:
        return confirm(_clear_plan(targets, name))
    return confirm(_mark_plan(targets, TaskState(action), name))


@blueprint.route("/dagrun/action", methods=_FORM)
@signed_in
def on_runs() -> ResponseReturnValue:
    action = arguments.choice("action", _RUN_STATES, _CLEAR)
    if not (chosen := runs.by_ids(db(), arguments.row_ids())):
        raise NotFound("Those runs no longer exist.")
    name = chosen[0].run_id if len(chosen) == 1 else counted(len(chosen), "run")
    if action != _CLEAR:
        return confirm(_mark_runs_plan(chosen, RunState(action), name))
    whole = (Selection(dag_id=r.dag_id, run_ids=[r.run_id], recursive=True) for r in chosen)
    found = {each.id: each for selection in whole for each in select_instances(db(), selection)}
    return confirm(replace(_clear_plan([*found.values()], name), runs=chosen))


def _name(subject: Subject) -> str:
    index = f" [{subject.map_index}]" if subject.map_index >= 0 else ""
    return subject.task_id + index if subject.task_id else subject.required_run.run_id


def _selection(subject: Subject, options: dict[str, bool]) -> Selection:
    return Selection(
        dag_id=subject.dag_id,
        task_ids=subject.item.task_ids if subject.item else None,
        map_indexes=[subject.map_index] if subject.map_index >= 0 else None,
        upstream=options.get("upstream", False),
        downstream=options.get("downstream", False),
    ).around(subject.required_run, past=options["past"], future=options["future"])


def _clear_plan(targets: list[InstanceRecord], name: str) -> Plan:
    return Plan(
        verb="Clear",
        target=name,
        changes=[Change(each, None) for each in targets],
        apply=lambda: clear_instances(store(), targets, by=actor()),
        report=f"Cleared {counted(len(targets), 'task instance')}.",
    )


def _mark_plan(targets: list[InstanceRecord], state: TaskState, name: str) -> Plan:
    freed = [] if state is TaskState.FAILED else marking.blocked_downstream(db(), targets)
    return Plan(
        verb=f"Mark {state}",
        target=name,
        changes=[*(Change(each, state) for each in targets), *(Change(e, None) for e in freed)],
        apply=lambda: marking.mark(store(), targets, state, by=actor()),
        report=f"Marked {counted(len(targets), 'task instance')} {state}.",
    )


def _mark_runs_plan(chosen: Sequence[RunRecord], state: RunState, name: str) -> Plan:
    def apply() -> None:
        for each in chosen:
            marking.mark_run(store(), each.dag_id, each.run_id, state, by=actor())

    return Plan(
        verb=f"Mark {state}",
        target=name,
        runs=chosen,
        changes=[Change(*pair) for each in chosen for pair in marking.run_marks(db(), each, state)],
        apply=apply,
        report=f"Marked {counted(len(chosen), 'run')} {state}.",
    )
