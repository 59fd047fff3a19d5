"""Variables: named values that are kept outside the DAG files."""

import json
from contextlib import suppress
from typing import Any

from airflow_lite.core.requests import DeleteVariable, GetVariable, SetVariable
from airflow_lite.sdk.backend import ask, awaitable
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.exceptions import VariableNotFound
from airflow_lite.sdk.masking import mask_secret
from airflow_lite.sdk.secrets import look_up
from airflow_lite.sdk.stored import Stored, stand_ins


class Variable(metaclass=Stored):
    """`session` arguments are accepted for old callers. A write is stored at once."""

    def __init__(self, key: str | None = None, val: Any = None, description: str | None = None):
        self.key, self.val, self.description = key, val, description

    @classmethod
    def get(
        cls,
        key: str,
        default_var: Any = NOTSET,
        deserialize_json: bool = False,
        session: Any = None,
        *,
        default: Any = NOTSET,
    ) -> Any:
        """The default is `default_var` in Airflow 2 and `default` in Airflow 3."""
        text = cls.get_variable_from_secrets(key)
        if text is not None:
            return json.loads(text) if deserialize_json else text
        if default is NOTSET and default_var is NOTSET:
            raise VariableNotFound(f"Variable {key} does not exist")
        return default_var if default is NOTSET else default

    @staticmethod
    def get_variable_from_secrets(key: str) -> str | None:
        text: str | None = look_up("get_variable", key=key)
        if text is not None:
            _mask(key, text)
        return text

    @staticmethod
    def set(
        key: str,
        value: Any,
        description: str | None = None,
        serialize_json: bool = False,
        session: Any = None,
    ) -> None:
        if isinstance(description, bool):  # Airflow 1.10's third argument
            description, serialize_json = None, description
        text = json.dumps(value, indent=2) if serialize_json else str(value)
        _mask(key, text)
        ask(SetVariable(key, text, description))

    @classmethod
    def setdefault(
        cls, key: str, default: Any, description: str | None = None, deserialize_json: bool = False
    ) -> Any:
        if isinstance(description, bool):  # Airflow 1.10's third argument
            description, deserialize_json = None, description
        with suppress(VariableNotFound):
            return cls.get(key, deserialize_json=deserialize_json)
        if default is None:
            raise ValueError(f"Variable {key} does not exist, and None cannot be its value.")
        cls.set(key, default, description, deserialize_json)
        return default

    @classmethod
    def update(
        cls, key: str, value: Any, serialize_json: bool = False, session: Any = None
    ) -> None:
        if ask(GetVariable(key)) is None:
            raise VariableNotFound(f"Variable {key} is not in the database, so cannot be updated.")
        cls.set(key, value, serialize_json=serialize_json)

    @staticmethod
    def delete(key: str, session: Any = None) -> int:
        return int(ask(DeleteVariable(key)))

    @classmethod
    def keys(cls, prefix: str | None = None) -> list[str]:
        """Return those in the database, sorted."""
        return [key for key in stand_ins().variable_keys() if key.startswith(prefix or "")]

    aget, aset, adelete, akeys = (
        classmethod(awaitable(name)) for name in ("get", "set", "delete", "keys")
    )


def _mask(key: str, text: str) -> None:
    mask_secret(text, key)
    if text.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            mask_secret(json.loads(text), key)


class VariableAccessor:
    """`var.value` and `var.json` in templates."""

    def __init__(self, deserialize_json: bool) -> None:
        self._is_json = deserialize_json

    def __getattr__(self, key: str) -> Any:
        if key.startswith("__") or key in ("_is_json", "jinja_pass_arg"):
            raise AttributeError(key)
        return self.get(key)

    def get(self, key: str, default: Any = NOTSET, default_var: Any = NOTSET) -> Any:
        return Variable.get(key, default_var, self._is_json, default=default)
