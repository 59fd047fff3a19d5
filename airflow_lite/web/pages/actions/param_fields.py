"""A form control for each of a DAG's Params, chosen by its JSON schema."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from werkzeug.datastructures import MultiDict

from airflow_lite.core.errors import UserError
from airflow_lite.core.json_text import parse_json
from airflow_lite.core.masking import Masker
from airflow_lite.core.spec import ParamSpec
from airflow_lite.web.hidden_values import restore

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}
_TEXT_CONTROLS = {"date": "date", "multiline": "multiline"}


@dataclass
class ParamField:
    name: str
    param: ParamSpec
    value: Any
    """The default, or what an earlier run had."""
    masker: Masker

    @property
    def key(self) -> str:
        return f"param.{self.name}"

    @property
    def schema(self) -> dict[str, Any]:
        return self.param.schema

    @cached_property
    def types(self) -> list[str]:
        declared = self.schema.get("type")
        if declared is None:
            default = self.param.default
            return ["string", "null"] if default is None else [_TYPES.get(type(default), "object")]
        return declared if isinstance(declared, list) else [declared]

    @cached_property
    def choices(self) -> list[Any]:
        items = self.schema.get("items")
        if "array" in self.types:
            listed = items.get("enum") if isinstance(items, dict) else None
            return list(listed or self.schema.get("examples") or ())
        return list(self.schema.get("enum") or ())

    @cached_property
    def control(self) -> str:
        kinds = [kind for kind in self.types if kind != "null"]
        if "const" in self.schema:
            return "constant"
        if self.choices:
            values = self.value if isinstance(self.value, list) else []
            if "array" not in self.types:
                return "select"
            return "several" if all(each in self.choices for each in values) else "json"
        if kinds == ["boolean"]:
            return "boolean"
        if kinds in (["integer"], ["number"]) and not self.masker.is_sensitive(self.name):
            return "number"
        if kinds != ["string"]:
            return "json"
        if self.masker.is_sensitive(self.name) or self.schema.get("format") == "password":
            return "password"
        has_lines = isinstance(self.value, str) and "\n" in self.value
        return (
            "multiline" if has_lines else _TEXT_CONTROLS.get(self.schema.get("format", ""), "text")
        )

    @property
    def texts(self) -> list[str]:
        """What the control holds at first. A choice goes by its position."""
        if self.control in ("select", "several"):
            chosen = (self.value or []) if self.control == "several" else [self.value]
            return [str(n) for n, choice in enumerate(self.choices) if choice in chosen]
        if self.control == "boolean":
            return ["on"] if self.value else []
        if self.value is None or self.control == "password":
            return []
        if self.control == "json":
            shown = self.masker.value(self.value, self.name)
            return [json.dumps(shown, indent=2, ensure_ascii=False)]
        return [str(self.value)]

    def label_of(self, choice: Any) -> str:
        return str((self.schema.get("values_display") or {}).get(str(choice), choice))

    def keeps_hidden_default(self, form: MultiDict[str, str]) -> bool:
        if self.param.is_default_masked and self.read(form) == self.param.default:
            return True
        is_untouched = self.control == "password" and not form.get(self.key)
        return is_untouched and self.value == self.param.default

    def read(self, form: MultiDict[str, str]) -> Any:
        """Return the value that was sent. The trigger operation checks it against the schema."""
        text = form.get(self.key, "").replace("\r\n", "\n")
        if self.control == "constant":
            return self.schema["const"]
        if self.control == "boolean":
            return bool(text) if text or self.value is not None else self._nothing(False)
        if self.control in ("select", "several"):
            sent = form.getlist(self.key)
            chosen = [choice for n, choice in enumerate(self.choices) if str(n) in sent]
            return chosen if self.control == "several" else next(iter(chosen), None)
        if not text:
            return self.value if self.control == "password" else self._nothing("")
        if self.control == "number":
            return self._number(text)
        if self.control == "json":
            return restore(parse_json(text, f"The param {self.name!r}"), self.value, self.masker)
        return text

    def _nothing(self, empty: Any) -> Any:
        is_text = self.control in ("text", "multiline", "boolean")
        return empty if is_text and "null" not in self.types and self.param.has_default else None

    def _number(self, text: str) -> int | float:
        for kind in (int, float):
            try:
                return kind(text)
            except ValueError:
                continue
        raise UserError(f"The param {self.name!r} must be a number, not {text!r}.")
