"""The functions on lists and dicts in `airflow.utils.helpers`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from airflow_lite.sdk.enums import is_arg_set


def is_container(obj: object) -> bool:
    return isinstance(obj, Iterable) and not isinstance(obj, str)


def as_tuple(obj: Any) -> tuple[Any, ...]:
    return tuple(obj) if is_container(obj) else (obj,)


def as_flattened_list(iterable: Iterable[Iterable[Any]]) -> list[Any]:
    return [item for items in iterable for item in items]


def chunks(items: Sequence[Any], chunk_size: int) -> Iterator[Sequence[Any]]:
    if chunk_size <= 0:
        raise ValueError(f"chunk_size must be at least 1, not {chunk_size}.")
    return (items[start : start + chunk_size] for start in range(0, len(items), chunk_size))


def reduce_in_chunks(
    fn: Callable[[Any, Any], Any], iterable: Sequence[Any], initializer: Any, chunk_size: int = 0
) -> Any:
    return reduce(fn, chunks(iterable, chunk_size or len(iterable) or 1), initializer)


def partition(pred: Callable[[Any], bool], iterable: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    """Return the items for which `pred` is false, and those for which it is true."""
    items = list(iterable)
    return [item for item in items if not pred(item)], [item for item in items if pred(item)]


def merge_dicts(dict1: dict[Any, Any], dict2: dict[Any, Any]) -> dict[Any, Any]:
    """Merge at every depth. The second wins."""
    merged = dict(dict1)
    for key, value in dict2.items():
        is_nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge_dicts(merged[key], value) if is_nested else value
    return merged


def exactly_one(*args: Any) -> bool:
    return sum(map(bool, args)) == 1


def at_most_one(*args: Any) -> bool:
    return sum(bool(arg) for arg in args if is_arg_set(arg)) <= 1


def prune_dict(val: Any, mode: str = "strict") -> Any:
    """Drop None at every depth or, in the mode `truthy`, whatever is false."""
    if mode not in ("strict", "truthy"):
        raise ValueError(f"mode must be strict or truthy, not {mode!r}.")

    def stays(value: Any) -> bool:
        return value is not None if mode == "strict" else bool(value)

    if isinstance(val, dict):
        return {k: v for k, item in val.items() if stays(v := prune_dict(item, mode))}
    if isinstance(val, list):
        return [v for item in val if stays(v := prune_dict(item, mode))]
    return val
