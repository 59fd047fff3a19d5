"""The base of triggers, and the events that they fire."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, ClassVar

from airflow_lite.core.states import TaskState
from airflow_lite.sdk.logging_mixin import LoggingMixin


@dataclass
class StartTriggerArgs:
    """The trigger that an operator with `start_from_trigger` defers to instead of executing."""

    trigger_cls: str
    next_method: str
    trigger_kwargs: dict[str, Any] | None = None
    next_kwargs: dict[str, Any] | None = None
    timeout: timedelta | None = None


class TriggerEvent:
    """Resumes the task, whose method is given `payload` as `event`."""

    def __init__(self, payload: Any) -> None:
        self.payload = payload

    def __repr__(self) -> str:
        return f"TriggerEvent<{self.payload!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TriggerEvent) and other.payload == self.payload


class BaseTaskEndEvent(TriggerEvent):
    """Ends the task without calling its method."""

    task_instance_state: ClassVar[TaskState]

    def __init__(self, *, xcoms: dict[str, Any] | None = None) -> None:
        super().__init__(self.task_instance_state.value)
        self.xcoms = xcoms


class TaskSuccessEvent(BaseTaskEndEvent):
    task_instance_state = TaskState.SUCCESS


class TaskFailedEvent(BaseTaskEndEvent):
    task_instance_state = TaskState.FAILED


class TaskSkippedEvent(BaseTaskEndEvent):
    task_instance_state = TaskState.SKIPPED


class BaseTrigger(ABC, LoggingMixin):
    task_instance: Any = None
    task_id: str | None = None
    trigger_id: int | None = None

    def __init__(self, **kwargs: Any) -> None:
        super().__init__()

    @abstractmethod
    def serialize(self) -> tuple[str, dict[str, Any]]:
        """Return the dotted path of the class, and the arguments that build this trigger again."""

    @abstractmethod
    def run(self) -> AsyncIterator[TriggerEvent]:
        """An `async` generator. Its first event resumes the task."""

    async def cleanup(self) -> None:
        """Called when the trigger has ended, for whatever reason."""

    async def on_kill(self) -> None:
        """Called before `cleanup` if someone cleared or marked the task while it waited."""

    def __repr__(self) -> str:
        return f"<{type(self).__module__}.{type(self).__qualname__}>"


class BaseEventTrigger(BaseTrigger):
    """Airflow 3's mark for a trigger that fires once for each outside event."""

    fires_for_each_event = True


class FieldTrigger(BaseTrigger):
    """A trigger that is built again from the attributes named in `fields`."""

    fields: ClassVar[tuple[str, ...]] = ()

    def serialize(self) -> tuple[str, dict[str, Any]]:
        # A user's subclass may be defined in a DAG file, which the triggerer cannot import.
        owner = next(kind for kind in type(self).__mro__ if "fields" in vars(kind))
        arguments = {name: getattr(self, name) for name in self.fields}
        return f"{owner.__module__}.{owner.__qualname__}", arguments
