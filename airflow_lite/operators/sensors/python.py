"""Waits until a function returns something true."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from airflow_lite.operators.python import CallsFunction
from airflow_lite.operators.sensors.base import BaseSensorOperator, PokeReturnValue


class PythonSensor(BaseSensorOperator, CallsFunction):
    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        op_args: Collection[Any] | None = None,
        op_kwargs: Mapping[str, Any] | None = None,
        templates_dict: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.python_callable = python_callable
        self.op_args = op_args or ()
        self.op_kwargs = op_kwargs or {}
        self.templates_dict = templates_dict

    def poke(self, context: Any) -> PokeReturnValue:
        result = self._call(self._keyword_arguments(context))
        return result if isinstance(result, PokeReturnValue) else PokeReturnValue(bool(result))
