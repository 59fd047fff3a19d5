"""XCom values as JSON text. What JSON lacks is `{"__classname__": ..., "__data__": ...}`."""

import base64
import dataclasses
import datetime as dt
import json
import math
import sys
from collections.abc import Callable, Mapping
from enum import Enum
from fnmatch import fnmatchcase
from importlib import import_module
from typing import Any

import pendulum

from airflow_lite.config.settings import current_settings
from airflow_lite.sdk.datasets import Asset, DatasetAlias
from airflow_lite.sdk.timezone import parse_timezone, zone_of
from airflow_lite.sdk.xcom_arg import LazyItems

_KIND, _DATA = "__classname__", "__data__"
_AS_THEY_ARE = frozenset({str, int, bool, type(None)})
_AS_TEXT = ("decimal.Decimal", "uuid.UUID", "pathlib.PosixPath", "fractions.Fraction")
_dumps = json.JSONEncoder(check_circular=False).encode


def encode(value: Any) -> str:
    return _dumps(serialize(value))


def encode_as_airflow_2(value: Any) -> str:
    """There, a tuple within a list or a dict comes back as a list, such as a row of a query."""
    return encode(value) if isinstance(value, tuple) else _dumps(_as_json_has_it(value))


def _as_json_has_it(value: Any) -> Any:
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, list | tuple):
        return [_as_json_has_it(item) for item in value]
    if isinstance(value, dict) and _KIND not in value:
        return {
            key if type(key) in _AS_THEY_ARE else str(key): _as_json_has_it(item)
            for key, item in value.items()
        }
    return serialize(value)


def decode(text: str) -> Any:
    return json.loads(text, object_hook=_revive) if _KIND in text else json.loads(text)


def deserialize(data: Any) -> Any:
    return decode(_dumps(data))


def serialize(value: Any) -> Any:
    """Return `value` as data that JSON can hold."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, float):
        return (
            float(value) if math.isfinite(value) else _tagged("builtins.float", str(float(value)))
        )
    if isinstance(value, list | LazyItems):
        return [serialize(item) for item in value]
    if isinstance(value, dict):
        entries = {str(key): serialize(item) for key, item in value.items()}
        # A dict that looks like one of our own must not be taken for one.
        return _tagged("builtins.dict", list(entries.items())) if _KIND in entries else entries
    if isinstance(value, Enum):
        return serialize(value.value)
    if isinstance(value, str | int):
        return str.__str__(value) if isinstance(value, str) else int(value)
    if hasattr(value, "__wrapped__") and type(value).__name__ == "Proxy":
        return serialize(value.__wrapped__)
    kind, data = _standard(value) or _tabular(value) or _structured(value) or _pickled(value)
    return _tagged(kind, serialize(data)) if kind else serialize(data)


def _tagged(kind: str, data: Any) -> dict[str, Any]:
    return {_KIND: kind, _DATA: data}


def _path(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _standard(value: Any) -> tuple[str, Any] | None:
    for collection in (tuple, set, frozenset):
        if isinstance(value, collection):
            return _path(collection), list(value)
    if isinstance(value, dt.datetime):
        kind = "pendulum.DateTime" if isinstance(value, pendulum.DateTime) else "datetime.datetime"
        return kind, [value.isoformat(), value.tzinfo and zone_of(value.tzinfo)]
    if isinstance(value, dt.date | dt.time):
        return "datetime.date" if isinstance(value, dt.date) else "datetime.time", value.isoformat()
    if isinstance(value, dt.timedelta):
        return "datetime.timedelta", value.total_seconds()
    if isinstance(value, dt.tzinfo):
        return "datetime.tzinfo", zone_of(value)
    if isinstance(value, bytes):
        return "builtins.bytes", base64.b64encode(value).decode()
    if isinstance(value, Asset):
        return "airflow.Asset", {"name": value.name, "uri": value.uri, "extra": value.extra}
    if isinstance(value, DatasetAlias):
        return "airflow.AssetAlias", value.name
    return (_path(type(value)), str(value)) if _path(type(value)) in _AS_TEXT else None


def _tabular(value: Any) -> tuple[str, Any] | None:
    """NumPy's and pandas' types, told by name so that neither is imported for this."""
    library, name = type(value).__module__.partition(".")[0], type(value).__name__
    if library == "numpy":
        is_array = name == "ndarray"
        return (
            ("numpy.ndarray", [value.tolist(), str(value.dtype)])
            if is_array
            else ("", value.item())
        )
    if library != "pandas":
        return None
    if name == "DataFrame":
        columns = [_column(value.iloc[:, n]) for n in range(value.shape[1])]
        return "pandas.DataFrame", [list(value.columns), columns, _index(value.index)]
    if name == "Series":
        return "pandas.Series", [value.name, _column(value), _index(value.index)]
    return None


def _column(series: Any) -> list[Any]:
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return [[None if is_missing else cell for cell, is_missing in cells], str(series.dtype)]


def _index(index: Any) -> list[Any]:
    return [list(index.names), [_column(index.get_level_values(n)) for n in range(index.nlevels)]]


def _structured(value: Any) -> tuple[str, Any] | None:
    kind = type(value)
    if hasattr(kind, "serialize") and hasattr(kind, "deserialize"):
        return _path(kind), [value.serialize(), getattr(kind, "__version__", 0)]
    if hasattr(kind, "model_dump"):
        return _path(kind), value.model_dump(mode="json", by_alias=True)
    if dataclasses.is_dataclass(kind):
        return _path(kind), {
            f.name: getattr(value, f.name) for f in dataclasses.fields(kind) if f.init
        }
    if fields := getattr(kind, "__attrs_attrs__", None):
        return _path(kind), {f.alias: getattr(value, f.name) for f in fields if f.init}
    return ("", dict(value)) if isinstance(value, Mapping) else None


def _pickled(value: Any) -> tuple[str, Any]:
    if not current_settings().enable_xcom_pickling:
        raise TypeError(
            f"An XCom cannot hold a value of the type {_path(type(value))}. Use plain data or a "
            "dataclass, or give the task do_xcom_push=False."
        )
    return "pickle", base64.b64encode(import_module("pickle").dumps(value)).decode()


def _unpickled(data: str) -> Any:
    if not current_settings().enable_xcom_pickling:
        raise ValueError("This XCom is a pickle, and [core] enable_xcom_pickling is off.")
    return import_module("pickle").loads(base64.b64decode(data))


def _moment(text: str, zone: str | int | None) -> dt.datetime:
    moment = dt.datetime.fromisoformat(text)
    return moment.astimezone(parse_timezone(zone)) if isinstance(zone, str) else moment


def _pandas_index(names: list[Any], levels: list[Any]) -> Any:
    pandas = import_module("pandas")
    arrays = [pandas.Index(cells, dtype=dtype) for cells, dtype in levels]
    return (
        pandas.MultiIndex.from_arrays(arrays, names=names)
        if arrays[1:]
        else arrays[0].rename(names[0])
    )


def _series(name: Any, column: list[Any], index: list[Any] | None) -> Any:
    labels = index and _pandas_index(*index)
    return import_module("pandas").Series(column[0], labels, dtype=column[1], name=name)


def _frame(names: list[Any], columns: list[Any], index: list[Any]) -> Any:
    labels = _pandas_index(*index)
    by_position = {n: _series(n, column, None) for n, column in enumerate(columns)}
    frame = import_module("pandas").DataFrame(by_position, index=range(len(labels)))
    return frame.set_axis(names, axis="columns").set_axis(labels, axis="index")


_REVIVERS: dict[str, Callable[[Any], Any]] = {
    **{_path(kind): kind for kind in (tuple, set, frozenset, float, dict)},
    "builtins.bytes": base64.b64decode,
    "datetime.datetime": lambda data: _moment(*data),
    "pendulum.DateTime": lambda data: pendulum.instance(_moment(*data), tz=None),
    "datetime.date": dt.date.fromisoformat,
    "datetime.time": dt.time.fromisoformat,
    "datetime.timedelta": lambda seconds: dt.timedelta(seconds=seconds),
    "datetime.tzinfo": parse_timezone,
    "airflow.Asset": lambda data: Asset(**data),
    "airflow.AssetAlias": DatasetAlias,
    "numpy.ndarray": lambda data: import_module("numpy").array(*data),
    "pandas.Series": lambda data: _series(*data),
    "pandas.DataFrame": lambda data: _frame(*data),
    "pickle": _unpickled,
}


def _revive(entry: dict[str, Any]) -> Any:
    if _KIND not in entry or _DATA not in entry:
        return entry
    path, data = entry[_KIND], entry[_DATA]
    if path in _REVIVERS:
        return _REVIVERS[path](data)
    kind = _find_class(path)
    if path in _AS_TEXT:
        return kind(data)
    if hasattr(kind, "serialize") and hasattr(kind, "deserialize"):
        return kind.deserialize(*data)
    if hasattr(kind, "model_validate"):
        return kind.model_validate(data)
    if dataclasses.is_dataclass(kind) or hasattr(kind, "__attrs_attrs__"):
        return kind(**data)
    raise TypeError(f"An XCom names {path}, which is not a class that holds data.")


def _find_class(path: str) -> Any:
    """Stored data may name any module, so none is imported for it unless a setting allows that."""
    allowed = (*_AS_TEXT, "airflow.*", "airflow_lite.*", *current_settings().xcom_classes)
    if any(fnmatchcase(path, pattern) for pattern in allowed):
        import_module(path.rpartition(".")[0])
    parts = path.split(".")
    for cut in reversed(range(1, len(parts))):
        found: Any = sys.modules.get(".".join(parts[:cut]))
        for name in parts[cut:]:
            found = getattr(found, name, None)
        if isinstance(found, type):
            return found
    raise ImportError(
        f"An XCom holds a {path}, which this task has not imported. Define the class at the top "
        "level of a module and import it, or list it in [core] allowed_deserialization_classes."
    )
