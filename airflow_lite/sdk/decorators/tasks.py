"""Turns a function into something whose calls make tasks."""

from __future__ import annotations

import ast
import builtins
import inspect
import typing
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from airflow_lite.sdk import scope
from airflow_lite.sdk.callables import Parameters, parameters_of
from airflow_lite.sdk.context_values import KNOWN_CONTEXT_KEYS
from airflow_lite.sdk.datasets import Asset
from airflow_lite.sdk.expansion import Expansion, Product, Rows
from airflow_lite.sdk.identifiers import unused_id
from airflow_lite.sdk.mapped import MappedOperator, OperatorPartial, refuse_overlap
from airflow_lite.sdk.node import TaskNode
from airflow_lite.sdk.operator import BaseOperator
from airflow_lite.sdk.xcom_arg import PlainXComArg


class DecoratedOperator(BaseOperator):
    """Mixed in before an operator that can run `python_callable`."""

    template_fields: Sequence[str] = ("op_args", "op_kwargs")
    template_fields_renderers = {"op_args": "py", "op_kwargs": "py"}
    shallow_copy_attrs: Sequence[str] = ("python_callable",)

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        op_args: Collection[Any] | None = None,
        op_kwargs: Mapping[str, Any] | None = None,
        kwargs_to_upstream: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        """`kwargs_to_upstream` is for the `__init__` of the operator that this is mixed with."""
        self.python_callable = python_callable
        self.op_args, self.op_kwargs = op_args or (), op_kwargs or {}
        super().__init__(**kwargs | (kwargs_to_upstream or {}))

    def execute(self, context: Any) -> Any:
        arguments = (*self.op_args, *self.op_kwargs.values())
        if assets := [value for value in arguments if isinstance(value, Asset)]:
            self.inlets = [*self.inlets, *assets]
        return super().execute(context)

    def get_python_source(self) -> str:
        return source_of(self.python_callable)


def source_of(function: Callable[..., Any]) -> str:
    """Return a function without its decorators, to be run where they do not exist."""
    source = inspect.getsource(function)
    # Dedenting would change, or be defeated by, strings that span lines.
    is_nested = source[0].isspace()
    definition: Any = ast.parse(f"if True:\n{source}" if is_nested else source).body[0]
    definition = definition.body[0] if is_nested else definition
    definition.decorator_list = []
    return ast.unparse(definition) + "\n"


def get_unique_task_id(task_id: str, dag: Any = None, task_group: Any = None) -> str:
    """Each further call of a function makes `name__1`, `name__2` and so on."""
    dag = dag or (task_group.dag if task_group else scope.current_dag())
    group = task_group or scope.current_group(dag)
    return unused_id(task_id, dag, group.child_id("")) if dag and group else task_id


class TaskDecorator:
    """What `@task` makes of a function."""

    _airflow_is_task_decorator = True
    is_setup = is_teardown = on_failure_fail_dagrun = False

    def __init__(
        self, function: Any, operator_class: type[BaseOperator], kwargs: dict[str, Any]
    ) -> None:
        if not callable(function):
            raise TypeError(f"@task decorates a function, not {function!r}. Name its arguments.")
        self.function = self.__wrapped__ = function
        self.operator_class, self.kwargs = operator_class, kwargs
        self.__name__ = getattr(function, "__name__", type(function).__name__)
        self.__doc__ = function.__doc__

    @cached_property
    def _parameters(self) -> Parameters:
        return parameters_of(self.function)

    @property
    def multiple_outputs(self) -> bool:
        return bool(self.kwargs.get("multiple_outputs"))

    def __call__(self, *args: Any, **kwargs: Any) -> PlainXComArg:
        kwargs = self.kwargs.get("op_kwargs", {}) | kwargs
        self._check_call(len(args), kwargs)
        arguments: dict[str, Any] = self._arguments() | {"op_args": args, "op_kwargs": kwargs}
        return self._output(self.operator_class(**arguments))

    def override(self, **kwargs: Any) -> TaskDecorator:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), kwargs=self.kwargs | kwargs)
        return twin

    def partial(self, **kwargs: Any) -> TaskDecorator:
        self._check_names(kwargs)
        refuse_overlap(self.kwargs.get("op_kwargs", {}), kwargs)
        return self.override(op_kwargs=self.kwargs.get("op_kwargs", {}) | kwargs)

    def expand(self, **map_kwargs: Any) -> PlainXComArg:
        self._check_names(map_kwargs)
        refuse_overlap(self.kwargs.get("op_kwargs", {}), map_kwargs)
        return self._mapped(Product(map_kwargs), strict=True)

    def expand_kwargs(self, kwargs: Any, *, strict: bool = True) -> PlainXComArg:
        return self._mapped(Rows(kwargs), strict=strict)

    def _mapped(self, expansion: Expansion, *, strict: bool) -> PlainXComArg:
        arguments: dict[str, Any] = {"op_args": (), "op_kwargs": {}} | self._arguments()
        checked = OperatorPartial(self.operator_class, arguments).kwargs
        task = MappedOperator(
            self.operator_class, checked, expansion, strict=strict, into="op_kwargs"
        )
        return self._output(task)

    def _arguments(self) -> dict[str, Any]:
        given = self.kwargs
        name = given.get("task_id") or self.__name__
        task_id = get_unique_task_id(name, given.get("dag"), given.get("task_group"))
        return given | {"task_id": task_id, "python_callable": self.function}

    def _output(self, task: TaskNode) -> PlainXComArg:
        if self.is_setup:
            task.as_setup()
        if self.is_teardown:
            task.as_teardown(on_failure_fail_dagrun=self.on_failure_fail_dagrun)
        if self.__doc__ and not (task.doc or task.doc_md or task.doc_rst):
            task.doc_md = self.__doc__
        return PlainXComArg(task)

    def _check_call(self, count: int, kwargs: Mapping[str, Any]) -> None:
        """Fail when the file is loaded, and not when the task runs."""
        parameters = self._parameters
        by_position = parameters.positional[:count]
        if count > len(by_position) and not parameters.takes_any_args:
            raise TypeError(f"{self.__name__}() takes {len(by_position)} arguments, not {count}.")
        self._check_names(kwargs)
        for name in parameters.required:
            if name not in by_position and name not in kwargs and name not in KNOWN_CONTEXT_KEYS:
                raise TypeError(f"{self.__name__}() needs the argument {name!r}.")

    def _check_names(self, names: Collection[str]) -> None:
        for name in names:
            if name not in self._parameters.names and not self._parameters.takes_any_kwargs:
                raise TypeError(f"{self.__name__}() takes no argument {name!r}.")


def task_decorator_factory(
    python_callable: Callable[..., Any] | None = None,
    *,
    multiple_outputs: bool | None = None,
    decorated_operator_class: type[BaseOperator],
    **kwargs: Any,
) -> Any:
    """Return the decorated function or, without a function, the decorator."""
    if python_callable is None:
        return partial(
            task_decorator_factory,
            multiple_outputs=multiple_outputs,
            decorated_operator_class=decorated_operator_class,
            **kwargs,
        )
    if _returns_mapping(python_callable) if multiple_outputs is None else multiple_outputs:
        kwargs["multiple_outputs"] = True
    return TaskDecorator(python_callable, decorated_operator_class, kwargs)


def _returns_mapping(function: Any) -> bool:
    kind = getattr(function, "__annotations__", {}).get("return")
    if isinstance(kind, str):  # Looked up, not evaluated: its other names may not be imported.
        head, *rest = kind.partition("[")[0].split(".")
        is_union = "|" in kind.rpartition("]")[2]
        names = getattr(inspect.unwrap(function), "__globals__", {})
        kind = None if is_union else names.get(head, getattr(builtins, head, None))
        for name in rest:
            kind = getattr(kind, name, None)
    if kind is None:
        return False
    kind = typing.get_origin(kind) or kind
    return isinstance(kind, type) and issubclass(kind, Mapping)
