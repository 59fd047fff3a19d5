"""Tells the listeners of plugins what has happened. One that fails is only logged."""

from importlib import import_module
from typing import Any

from airflow_lite.core.states import TaskState
from airflow_lite.sdk.callables import parameters_of
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.plugins import plugins

_ENDINGS = {
    TaskState.SUCCESS: "on_task_instance_success",
    TaskState.FAILED: "on_task_instance_failed",
    TaskState.UP_FOR_RETRY: "on_task_instance_failed",
    TaskState.SKIPPED: "on_task_instance_skipped",
}
_UPDATES = ("on_dataset_changed", "on_asset_changed")
EVENTS = frozenset(
    {"on_task_instance_running", "on_dag_run_success", "on_dag_run_failed"}
    | {*_ENDINGS.values(), *_UPDATES}
)


def hookimpl(function: Any = None, **options: Any) -> Any:
    """Mark a function as a listener or a policy. They are called in the order of their plugins."""
    if function is None:
        return hookimpl
    function.is_airflow_hook = True
    return function


def hooks_of(listener: Any) -> dict[str, Any]:
    members = {name: getattr(listener, name) for name in dir(listener) if name[0] != "_"}
    return {n: f for n, f in members.items() if getattr(f, "is_airflow_hook", None) is True}


def unheard(plugin: Any) -> list[str]:
    """Return the events that a plugin listens for, and that are never sent."""
    return sorted({event for listener in plugin.listeners for event in hooks_of(listener)} - EVENTS)


def listening_to(*events: str) -> list[Any]:
    if not plugins().concern_every_try:
        return []
    hooks = [hooks_of(listener) for listener in plugins().offered("listeners")]
    return [found[event] for found in hooks for event in events if event in found]


def notify(event: str, **facts: Any) -> None:
    """Each listener gets those of the facts that it names."""
    for hook in listening_to(event):
        names = parameters_of(hook).names
        wanted = {name: facts[name] for name in names if name in facts}
        try:
            if "session" in names:
                with import_module("airflow_lite.compat.sessions").create_session() as session:
                    hook(session=session, **wanted)
            else:
                hook(**wanted)
        except (Exception, SystemExit):
            task_log.exception("The listener %s failed", event)


def listening_to_endings() -> bool:
    return bool(listening_to(*_ENDINGS.values(), *_UPDATES))


def notify_ending(ti: Any, state: TaskState, error: BaseException | None) -> None:
    notify(_ENDINGS[state], previous_state=TaskState.RUNNING, task_instance=ti, error=error)
    for outlet in ti.task.outlets if state is TaskState.SUCCESS else ():
        for event in _UPDATES:
            notify(event, dataset=outlet, asset=outlet)
