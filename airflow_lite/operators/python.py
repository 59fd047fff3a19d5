"""Operators that call a Python function."""

from collections.abc import Callable, Collection, Mapping, Sequence
from types import CoroutineType
from typing import Any

from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LARGEST_XCOM, check_shape
from airflow_lite.operators.branch import BranchMixIn
from airflow_lite.operators.skipping import SkipMixin, skip_downstream
from airflow_lite.sdk.callables import determine_kwargs, parameters_of
from airflow_lite.sdk.exceptions import AirflowException
from airflow_lite.sdk.operator import BaseOperator


class CallsFunction(BaseOperator):
    """The function gets `op_args`, and whichever of `op_kwargs` and the context it names."""

    template_fields: Sequence[str] = ("templates_dict", "op_args", "op_kwargs")
    template_fields_renderers = {"templates_dict": "json", "op_args": "py", "op_kwargs": "py"}
    shallow_copy_attrs: Sequence[str] = ("python_callable", "op_kwargs")

    python_callable: Callable[..., Any]
    op_args: Collection[Any]
    op_kwargs: Mapping[str, Any]
    templates_dict: dict[str, Any] | None = None

    def determine_kwargs(self, context: Mapping[str, Any]) -> Mapping[str, Any]:
        return determine_kwargs(
            self.python_callable, self.op_args, context, provide_context=self.provide_context
        )

    def _keyword_arguments(self, context: Any) -> Mapping[str, Any]:
        context = {} if context is None else context
        # Callbacks and get_current_context() see these too, as they do in Airflow.
        context["templates_dict"] = self.templates_dict
        context.update(self.op_kwargs)
        if self.op_args and self._dag and self._dag.is_airflow_1:
            context = context.copy()  # There, `op_args` may fill a parameter named `ds`.
            for name in parameters_of(self.python_callable).positional[: len(self.op_args)]:
                if name in context and name not in self.op_kwargs:
                    del context[name]
        return self.determine_kwargs(context)

    def _call(self, kwargs: Mapping[str, Any]) -> Any:
        result = self.python_callable(*self.op_args, **kwargs)
        if type(result) is CoroutineType:
            import asyncio  # Only async functions pay for it.

            return asyncio.run(result)
        return result


def _fit_to_log(result: Any) -> Any:
    """What is too large for an XCom could use up the memory as text."""
    try:
        check_shape(result, "It", LARGEST_XCOM)
    except UserError:
        return f"a {type(result).__name__} that is too large or too deep to show"
    return result


class PythonOperator(CallsFunction):
    ui_color = BLUE = "#ffefeb"

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        op_args: Collection[Any] | None = None,
        op_kwargs: Mapping[str, Any] | None = None,
        templates_dict: dict[str, Any] | None = None,
        templates_exts: Sequence[str] | None = None,
        show_return_value_in_logs: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not callable(python_callable):
            raise AirflowException(
                f"The python_callable of task {self.task_id!r} must be a function, not "
                f"{python_callable!r}. Pass the function itself, without calling it."
            )
        self.python_callable = python_callable
        self.op_args = op_args or ()
        self.op_kwargs = op_kwargs or {}
        self.templates_dict = templates_dict
        self.show_return_value_in_logs = show_return_value_in_logs
        if templates_exts:
            self.template_ext = templates_exts

    def execute(self, context: Any) -> Any:
        self.op_kwargs = self._keyword_arguments(context)
        result = self.execute_callable()
        if self.show_return_value_in_logs:
            self.log.info("Done. Returned value was: %s", _fit_to_log(result))
        return result

    def execute_callable(self) -> Any:
        return self._call(self.op_kwargs)


class BranchPythonOperator(PythonOperator, BranchMixIn):
    """The function returns the id or ids of the downstream tasks to follow, or None."""

    def execute(self, context: Any) -> Any:
        return self.do_branch(context, super().execute(context))


class ShortCircuitOperator(PythonOperator, SkipMixin):
    """A false result skips everything downstream, or only the direct downstream tasks."""

    def __init__(self, *, ignore_downstream_trigger_rules: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ignore_downstream_trigger_rules = ignore_downstream_trigger_rules

    def execute(self, context: Any) -> Any:
        condition = super().execute(context)
        if not condition and self.downstream_task_ids:
            skip_downstream(self, context["ti"])
        return condition
