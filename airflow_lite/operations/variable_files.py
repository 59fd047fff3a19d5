"""A Variable as an entry of an exported file."""

import json
from datetime import date
from typing import Any

from airflow_lite.store.variables import VariableRecord


def has_description(entry: Any) -> bool:
    is_pair = isinstance(entry, dict) and entry.keys() == {"value", "description"}
    return is_pair and isinstance(entry["description"], str)


def imported(key: str, entry: Any) -> VariableRecord:
    value, about = entry, None
    if has_description(entry):
        value, about = entry["value"], entry["description"]
    if isinstance(value, str | date):
        return VariableRecord(key, str(value), about)
    return VariableRecord(key, json.dumps(value, indent=2, ensure_ascii=False, default=str), about)


def exported(text: str) -> Any:
    """Return JSON decoded, as Airflow does, unless importing that would give another value."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    if isinstance(value, dict | list):
        return text if has_description(value) else value
    return value if not isinstance(value, str) and json.dumps(value) == text else text
