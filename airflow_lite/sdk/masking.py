"""The secrets that this process has seen."""

from contextvars import ContextVar
from functools import cache
from typing import Any

from airflow_lite.config.given_secrets import new_masker
from airflow_lite.config.settings import current_settings
from airflow_lite.core.masking import Masker

logs_program_output = ContextVar("logs_program_output", default=False)
"""Set while starting a program whose output we read and log, so that it needs no filter."""


@cache
def masker() -> Masker:
    return new_masker(current_settings())


def mask_secret(secret: object, name: str | None = None) -> None:
    """Hide `secret` in logs and rendered fields. With `name`, only if that name is sensitive."""
    masker().add(secret, name)


def redact(value: Any, name: str | None = None, max_depth: int | None = None) -> Any:
    """Return `value` without secrets, at any depth."""
    return masker().value(value, name)


def should_hide_value_for_key(name: object) -> bool:
    return masker().is_sensitive(name)
