"""Notifiers: callbacks with template fields."""

from collections.abc import Sequence
from typing import Any

from airflow_lite.sdk.context import Context
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.templating import Templated

_SLA_ARGUMENTS = ("dag", "task_list", "blocking_task_list", "slas", "blocking_tis")


class BaseNotifier(Templated, LoggingMixin):
    template_fields: Sequence[str] = ()

    def __init__(self, context: Any = None) -> None:
        super().__init__()
        self.context = context or {}

    def notify(self, context: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define notify(self, context).")

    def __call__(self, *args: Any) -> None:
        """Takes a context, or the five arguments of an `sla_miss_callback`."""
        given = args[0] if len(args) == 1 else dict(zip(_SLA_ARGUMENTS, args, strict=True))
        context = given.copy() if isinstance(given, Context) else Context(given)
        context.update({name: getattr(self, name) for name in self.template_fields})
        # One notifier often serves many tasks, so its own fields stay unrendered.
        rendered = object.__new__(type(self))
        vars(rendered).update(vars(self), _dag=context.get("dag"))
        rendered.render_template_fields(context)
        rendered.notify(context)
