"""A DAG's parameters, which a trigger may override within their JSON schema."""

from __future__ import annotations

import copy
from collections.abc import ItemsView, Iterator, Mapping, MutableMapping, ValuesView
from typing import Any

from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.exceptions import ParamValidationError
from airflow_lite.sdk.xcom_arg import Resolvable


class Param:
    def __init__(
        self, default: Any = NOTSET, description: str | None = None, **kwargs: Any
    ) -> None:
        self.value, self.description = default, description
        self.source = kwargs.pop("source", None)
        self.schema: dict[str, Any] = kwargs.pop("schema") if "schema" in kwargs else kwargs

    def __repr__(self) -> str:
        return f"Param({self.value!r})"

    @property
    def has_value(self) -> bool:
        return self.value is not NOTSET and self.value is not None

    def resolve(self, value: Any = NOTSET, suppress_exception: bool = False) -> Any:
        """Check `value`, or else the default, against the schema, and keep and return it."""
        value = self.value if value is NOTSET else value
        if problem := self._problem(value):
            if suppress_exception:
                return None
            raise ParamValidationError(problem)
        self.value = value
        return value

    def _problem(self, value: Any) -> str | None:
        if value is NOTSET:
            return "it has no default, so it needs a value."
        if not self.schema:
            return None
        import jsonschema  # It takes 50 ms to import, and few DAGs have schemas.

        try:
            jsonschema.validate(value, self.schema, format_checker=jsonschema.FormatChecker())
        except (jsonschema.ValidationError, jsonschema.SchemaError) as error:
            return str(error.message)
        return None

    def dump(self) -> dict[str, Any]:
        value = None if self.value is NOTSET else self.value
        return {"value": value, "description": self.description, "schema": self.schema}


class ParamsDict(MutableMapping[str, Any]):
    """Holds a `Param` for each name. Indexing gives its value; `items` gives the `Param`."""

    def __init__(self, dict_obj: Mapping[str, Any] | None = None, suppress_exception: bool = False):
        self.suppress_exception = suppress_exception
        self._params: dict[str, Param] = {}
        if dict_obj:
            if not isinstance(dict_obj, Mapping):
                raise TypeError(f"params must be a dict, not {dict_obj!r}.")
            self._params = {k: v if isinstance(v, Param) else Param(v) for k, v in dict_obj.items()}

    def __getitem__(self, key: str) -> Any:
        # Defaults are checked when the file is parsed, and other values when they are set.
        value = self._params[key].value
        return self._checked(key, self._params[key], value) if value is NOTSET else value

    def __setitem__(self, key: str, value: Any) -> None:
        if not isinstance(value, Param):
            # Tasks share their DAG's Param objects, so a change needs a copy.
            param = copy.copy(self._params[key]) if key in self._params else Param()
            self._checked(key, param, value)
            value = param
        self._params[key] = value

    def _checked(self, key: str, param: Param, value: Any) -> Any:
        try:
            return param.resolve(value, self.suppress_exception)
        except ParamValidationError as error:
            raise ParamValidationError(f"The param {key!r} is not valid: {error}") from None

    def __delitem__(self, key: str) -> None:
        del self._params[key]

    def __contains__(self, key: object) -> bool:
        return key in self._params

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __len__(self) -> int:
        return len(self._params)

    def __eq__(self, other: object) -> bool:
        return self.dump() == (other.dump() if isinstance(other, ParamsDict) else other)

    def __repr__(self) -> str:
        return repr(self.dump())

    def items(self) -> ItemsView[str, Param]:
        return self._params.items()

    def values(self) -> ValuesView[Param]:
        return self._params.values()

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        super().update(other._params if isinstance(other, ParamsDict) else other, **kwargs)

    def copy(self) -> ParamsDict:
        return ParamsDict(self, self.suppress_exception)

    def get_param(self, key: str) -> Param:
        return self._params[key]

    def dump(self) -> dict[str, Any]:
        return {key: None if p.value is NOTSET else p.value for key, p in self._params.items()}

    def validate(self) -> dict[str, Any]:
        return {key: self._checked(key, param, NOTSET) for key, param in self._params.items()}


class DagParam(Resolvable):
    """An argument of a `@dag` function. A task gets the run's value, or else the default."""

    def __init__(self, current_dag: Any, name: str, default: Any = NOTSET) -> None:
        if default is not NOTSET:
            current_dag.params[name] = default
        self._name = name

    def __repr__(self) -> str:
        return f"DagParam({self._name!r})"

    def __str__(self) -> str:
        return f"{{{{ params[{self._name!r}] }}}}"

    def resolve(self, context: Any) -> Any:
        conf = context["dag_run"].conf
        return conf[self._name] if self._name in conf else context["params"][self._name]
