"""A task's future output, which can be passed to other tasks while the DAG is being built."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Self

from airflow_lite.core.spec import RETURN_KEY, Length
from airflow_lite.sdk.edges import Linkable
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.exceptions import XComNotFound
from airflow_lite.sdk.setup_teardown import Block

if TYPE_CHECKING:
    from airflow_lite.sdk.node import TaskNode

_SCALARS = frozenset({str, int, float, bool, type(None)})


class Resolvable:
    """Stands in a template field for a value that is known only when the task runs."""

    def resolve(self, context: Any) -> Any:
        raise NotImplementedError

    def iter_references(self) -> Iterator[tuple[TaskNode, str]]:
        """Yield each task that the value comes from, with the XCom key."""
        return iter(())


class LazyItems(Sequence[Any]):
    """Spares a mapped instance the items that are not its own. Other tasks get a list."""


class XComArg(Resolvable, Linkable):
    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return object.__new__(PlainXComArg if cls is XComArg else cls)

    def item(self, context: Any, index: int) -> Any:
        return items_of(self.resolve(context))[index]

    @staticmethod
    def iter_xcom_references(arg: Any) -> Iterator[tuple[TaskNode, str]]:
        pending, seen = [arg], set()
        while pending:
            value = pending.pop()
            if type(value) in _SCALARS or id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, Resolvable):
                yield from value.iter_references()
            elif isinstance(value, list | tuple | set | dict):
                pending += value.values() if isinstance(value, dict) else value
            elif fields := getattr(type(value), "template_fields", None):
                pending += [getattr(value, name, None) for name in fields]

    @staticmethod
    def apply_upstream_relationship(op: TaskNode, arg: Any) -> None:
        if type(arg) in (dict, list, tuple) and not arg:
            return
        for source, _ in XComArg.iter_xcom_references(arg):
            source.add_edge(op)

    @property
    def roots(self) -> Sequence[TaskNode]:
        return [task for task, _ in self.iter_references()]

    leaves = roots

    def length(self) -> Length:
        """Return how many items a task that is mapped over this gets."""
        raise NotImplementedError

    def map(self, f: Callable[[Any], Any]) -> XComArg:
        if hasattr(f, "operator_class"):
            raise ValueError("map() needs a plain function, not a task. Use expand() with a task.")
        return MapXComArg(self, f)

    def zip(self, *others: XComArg, fillvalue: Any = NOTSET) -> XComArg:
        return ZipXComArg([self, *others], fillvalue)

    def concat(self, *others: XComArg) -> XComArg:
        return ConcatXComArg([self, *others])

    def __enter__(self) -> Block:
        return Block([self]).__enter__()

    def __exit__(self, *exception: object) -> None:
        Block([self]).__exit__(*exception)


class PlainXComArg(XComArg):
    def __init__(self, operator: TaskNode, key: str = RETURN_KEY) -> None:
        self.operator, self.key = operator, key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlainXComArg) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((id(self.operator), self.key))

    def __getitem__(self, key: str) -> PlainXComArg:
        if not isinstance(key, str):
            raise TypeError(f"A task's output is looked up by XCom key, not by {key!r}.")
        return PlainXComArg(self.operator, key)

    def __iter__(self) -> Iterator[Any]:
        raise TypeError(
            f"The output of {self.operator.task_id!r} does not exist until it has run, so it "
            "cannot be looped over or unpacked. Use expand(), or multiple_outputs=True."
        )

    def __repr__(self) -> str:
        key = "" if self.key == RETURN_KEY else f", {self.key!r}"
        return f"XComArg({self.operator!r}{key})"

    def __str__(self) -> str:
        task = self.operator
        source = f"task_ids={task.task_id!r}, dag_id={task.dag_id!r}, key={self.key!r}"
        return f"{{{{ task_instance.xcom_pull({source}) }}}}"

    def iter_references(self) -> Iterator[tuple[TaskNode, str]]:
        yield self.operator, self.key

    def length(self) -> Length:
        if self.key != RETURN_KEY:
            raise ValueError(
                f"A task can be mapped only over what {self.operator.task_id!r} returns, not over "
                f"its XCom {self.key!r}. Add a task that returns that value."
            )
        return Length("output", task_id=self.operator.task_id)

    def item(self, context: Any, index: int) -> Any:
        is_one_list = self.key == RETURN_KEY and not self.operator.get_needs_expansion()
        value = context["ti"].item_of(self.operator, index) if is_one_list else NOTSET
        return super().item(context, index) if value is NOTSET else value

    def resolve(self, context: Any) -> Any:
        value = context["ti"].output_of(self.operator, self.key)
        if value is not NOTSET:
            return value
        if self.key == RETURN_KEY or self.operator.multiple_outputs:
            return None
        raise XComNotFound(f"The task {self.operator.task_id!r} pushed no XCom {self.key!r}.")

    @property
    def is_setup(self) -> bool:
        return self.operator.is_setup

    @property
    def is_teardown(self) -> bool:
        return self.operator.is_teardown

    def as_setup(self) -> Self:
        self.operator.as_setup()
        return self

    def as_teardown(self, **options: Any) -> Self:
        self.operator.as_teardown(**options)
        return self


class _DerivedXComArg(XComArg):
    def __init__(self, args: list[XComArg]) -> None:
        self.args = args

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.args))})"

    def iter_references(self) -> Iterator[tuple[TaskNode, str]]:
        for arg in self.args:
            yield from arg.iter_references()

    def _lengths(self) -> tuple[Length, ...]:
        return tuple(arg.length() for arg in self.args)

    def _sequences(self, context: Any) -> list[Sequence[Any]]:
        return [items_of(arg.resolve(context)) for arg in self.args]


class MapXComArg(_DerivedXComArg):
    def __init__(self, arg: XComArg, function: Callable[[Any], Any]) -> None:
        super().__init__([arg])
        self.function = function

    def length(self) -> Length:
        return self.args[0].length()

    def resolve(self, context: Any) -> Any:
        return _MappedItems(self._sequences(context)[0], self.function)


class _MappedItems(LazyItems):
    """Calls the function item by item, so that one item's error or skip is that instance's."""

    def __init__(self, items: Sequence[Any], function: Callable[[Any], Any]) -> None:
        self._items, self._function = items, function

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._function(item) for item in self._items[index]]
        return self._function(self._items[index])


class ZipXComArg(_DerivedXComArg):
    def __init__(self, args: list[XComArg], fillvalue: Any) -> None:
        super().__init__(args)
        self.fillvalue = fillvalue

    def length(self) -> Length:
        return Length("shortest" if self.fillvalue is NOTSET else "longest", of=self._lengths())

    def resolve(self, context: Any) -> Any:
        if self.fillvalue is NOTSET:
            return list(zip(*self._sequences(context), strict=False))
        return list(zip_longest(*self._sequences(context), fillvalue=self.fillvalue))


class ConcatXComArg(_DerivedXComArg):
    def length(self) -> Length:
        return Length("sum", of=self._lengths())

    def resolve(self, context: Any) -> Any:
        return [item for items in self._sequences(context) for item in items]


def items_of(value: Any) -> Sequence[Any]:
    """Return what mapping over `value` gives. A dict gives its (key, value) pairs."""
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise TypeError(f"Only a list or a dict can be mapped over, not {type(value).__name__}.")
    return value
