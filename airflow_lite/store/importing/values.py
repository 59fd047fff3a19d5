"""Turns Airflow's stored confs and XComs into ours. What cannot be raises ValueError."""

import base64
import json
from datetime import UTC, datetime
from typing import Any

from airflow_lite.store.importing.pickles import plain_data

_KIND, _DATA = "__classname__", "__data__"
_MOMENTS = {
    "datetime.datetime": "datetime.datetime",
    "pendulum.datetime.DateTime": "pendulum.DateTime",
    "pendulum.DateTime": "pendulum.DateTime",
}
_IN_A_FORMAT_OF_AIRFLOWS = ("pandas.", "pyiceberg.", "deltalake.")


def json_object(stored: str | bytes | None) -> dict[str, Any]:
    """Read a conf, or any other column that holds an object."""
    try:
        value = json.loads(json.dumps(_read(stored), allow_nan=False)) if stored else None
    except (TypeError, RecursionError) as error:
        raise ValueError(error) from None
    if not isinstance(value, dict | None):
        raise ValueError("it is not an object")
    return value or {}


def xcom_value(stored: str | bytes | None) -> Any:
    """Return the data that, as JSON, is our form of the value."""
    try:
        return None if stored is None else _tagged(_read(stored))
    except (LookupError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(error) from None


def _read(stored: str | bytes) -> Any:
    try:
        return json.loads(stored)
    except ValueError:
        if isinstance(stored, str):
            raise
        return plain_data(stored)


def _tagged(value: Any) -> Any:
    if isinstance(value, list):
        return [_tagged(item) for item in value]
    if isinstance(value, dict):
        entries = {str(key): _tagged(item) for key, item in value.items()}
        return _retagged(entries) if _KIND in entries and _DATA in entries else entries
    if isinstance(value, tuple | set | frozenset):
        return {_KIND: f"builtins.{type(value).__name__}", _DATA: _tagged(list(value))}
    if isinstance(value, bytes):
        return {_KIND: "builtins.bytes", _DATA: base64.b64encode(value).decode()}
    return value


def _retagged(entry: dict[str, Any]) -> Any:
    """Airflow tags values as we do, but spells the data of a few classes differently."""
    kind, data = str(entry[_KIND]), entry[_DATA]
    if kind.startswith(_IN_A_FORMAT_OF_AIRFLOWS):
        raise ValueError(f"it is a {kind}")
    if kind.startswith("numpy."):
        return data
    if kind in _MOMENTS:
        moment = datetime.fromtimestamp(data["timestamp"], UTC)
        zone = data["tz"][_DATA][0] if isinstance(data["tz"], dict) else data["tz"]
        moment = moment if zone is not None else moment.replace(tzinfo=None)
        kind, data = _MOMENTS[kind], [moment.isoformat(), zone]
    return {_KIND: kind, _DATA: data}
