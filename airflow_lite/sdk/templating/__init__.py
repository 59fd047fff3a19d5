"""Renders the template fields of operators with Jinja."""

from airflow_lite.sdk.templating.renderer import (
    LiteralValue,
    literal,
    new_environment,
    precompile_fields,
)
from airflow_lite.sdk.templating.templated import Templated

__all__ = ["LiteralValue", "Templated", "literal", "new_environment", "precompile_fields"]
