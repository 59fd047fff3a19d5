"""The operators behind `@task` and its variants."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from airflow_lite.operators.bash import BashOperator
from airflow_lite.operators.python import (
    BranchPythonOperator,
    CallsFunction,
    PythonOperator,
    ShortCircuitOperator,
)
from airflow_lite.operators.sensors.python import PythonSensor
from airflow_lite.sdk.decorators.tasks import DecoratedOperator, task_decorator_factory
from airflow_lite.sdk.templating import trigger_text


class DecoratedCall(DecoratedOperator):
    """Mixed in before an operator that takes `python_callable` and its arguments itself."""

    template_fields: Sequence[str] = CallsFunction.template_fields
    template_fields_renderers = CallsFunction.template_fields_renderers

    def __init__(self, **kwargs: Any) -> None:
        super(DecoratedOperator, self).__init__(**kwargs)


class _PythonDecoratedOperator(DecoratedCall, PythonOperator):
    custom_operator_name = "@task"


class _BranchPythonDecoratedOperator(DecoratedCall, BranchPythonOperator):
    custom_operator_name = "@task.branch"


class _ShortCircuitDecoratedOperator(DecoratedCall, ShortCircuitOperator):
    custom_operator_name = "@task.short_circuit"


class DecoratedSensorOperator(DecoratedCall, PythonSensor):
    custom_operator_name = "@task.sensor"


class _BashDecoratedOperator(DecoratedOperator, BashOperator, CallsFunction):
    """The function returns the command, which is rendered as a template."""

    custom_operator_name = "@task.bash"
    template_fields: Sequence[str] = ("op_args", "op_kwargs", "env", "cwd")
    template_fields_renderers = {
        **DecoratedOperator.template_fields_renderers,
        **BashOperator.template_fields_renderers,
    }
    template_ext: Sequence[str] = ()
    """An argument that ends in .sh is not a template. The command can be."""

    def __init__(self, **kwargs: Any) -> None:
        if "output_processor" not in kwargs:  # A line of text has no keys.
            kwargs["multiple_outputs"] = False
        kwargs["bash_command"] = ""
        super().__init__(**kwargs)

    def execute(self, context: Any) -> Any:
        command = self._call(self._keyword_arguments(context))
        if not isinstance(command, str) or not command.strip():
            raise TypeError(f"A @task.bash function must return a command, not {command!r}.")
        if trigger_text.is_risky(context):
            trigger_text.refuse_pasted_text(command, self.python_callable, context)
        self.bash_command, self.template_ext = command, BashOperator.template_ext
        self._do_render_template_fields(self, ["bash_command"], context, None, set())
        return super().execute(context)


def _variant(operator_class: Any) -> Callable[..., Any]:
    """A name instead of a class is one of the isolated operators, which few files need."""

    def decorate(python_callable: Any = None, multiple_outputs: Any = None, **kwargs: Any) -> Any:
        kind = operator_class
        if isinstance(kind, str):
            kind = getattr(import_module("airflow_lite.operators.isolated.decorated"), kind)
        return task_decorator_factory(
            python_callable,
            multiple_outputs=multiple_outputs,
            decorated_operator_class=kind,
            **kwargs,
        )

    return decorate


python_task = _variant(_PythonDecoratedOperator)
bash_task = _variant(_BashDecoratedOperator)
branch_task = _variant(_BranchPythonDecoratedOperator)
short_circuit_task = _variant(_ShortCircuitDecoratedOperator)
sensor_task = _variant(DecoratedSensorOperator)
virtualenv_task = _variant("_PythonVirtualenvDecoratedOperator")
branch_virtualenv_task = _variant("_BranchPythonVirtualenvDecoratedOperator")
branch_external_python_task = _variant("_BranchExternalPythonDecoratedOperator")


def external_python_task(python: str, python_callable: Any = None, **kwargs: Any) -> Any:
    return _variant("_PythonExternalDecoratedOperator")(python_callable, python=python, **kwargs)


VARIANTS: dict[str, Callable[..., Any]] = {
    "python": python_task,
    "bash": bash_task,
    "branch": branch_task,
    "short_circuit": short_circuit_task,
    "sensor": sensor_task,
    "virtualenv": virtualenv_task,
    "external_python": external_python_task,
    "branch_virtualenv": branch_virtualenv_task,
    "branch_external_python": branch_external_python_task,
}
