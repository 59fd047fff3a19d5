"""The functions on text in `airflow.utils`."""

import hashlib
import json
import re
import secrets
import string
from datetime import date
from decimal import Decimal
from typing import Any

from airflow_lite.sdk import xcom_codec


def to_boolean(astring: str | None) -> bool:
    return (astring or "").strip().lower() in ("true", "t", "yes", "y", "on", "1")


def get_random_string(length: int = 8, choices: str = string.ascii_letters + string.digits) -> str:
    return "".join(secrets.choice(choices) for _ in range(length))


def convert_camel_to_snake(camel_str: str) -> str:
    return re.sub(r"(?<!^)([A-Z]+)", r"_\1", camel_str).lower()


def md5(data: bytes = b"") -> Any:
    return hashlib.md5(data, usedforsecurity=False)


def parse_template_string(template_string: str) -> tuple[str | None, Any]:
    """Return the text if it is a format string, or else its Jinja template."""
    import jinja2

    is_jinja = "{{" in template_string
    return (None, jinja2.Template(template_string)) if is_jinja else (template_string, None)


def render_template_to_string(template: Any, context: Any) -> str:
    from airflow_lite.sdk.templating.engine import render

    return str(render(template, context))


class AirflowJsonEncoder(json.JSONEncoder):
    def default(self, o: Any) -> Any:
        if isinstance(o, date):
            return o.isoformat()
        return float(o) if isinstance(o, Decimal) else xcom_codec.serialize(o)


class XComEncoder(json.JSONEncoder):
    def encode(self, o: Any) -> str:
        return super().encode(xcom_codec.serialize(o))


class XComDecoder(json.JSONDecoder):
    def decode(self, s: str, *_: Any) -> Any:
        return xcom_codec.decode(s)
