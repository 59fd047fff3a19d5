"""Renders the date of an ExternalTaskMarker without its DAG file, which is user code."""

from datetime import datetime, timedelta

import pendulum
from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from airflow_lite.core.errors import UserError


def render_date(template: str, logical_date: datetime) -> datetime:
    date = pendulum.instance(logical_date)
    names = {
        "logical_date": date,
        "execution_date": date,
        "ds": date.to_date_string(),
        "ts": date.isoformat(),
        "macros": {"timedelta": timedelta, "datetime": datetime},
    }
    try:
        source = ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string(template)
        moment = datetime.fromisoformat(source.render(names).strip())
    except (TemplateError, ValueError, TypeError) as error:
        raise UserError(
            f"The date {template!r} of an ExternalTaskMarker cannot be worked out ({error}). "
            f"It may use {', '.join(names)}. Clear without Recursive to leave that DAG alone."
        ) from None
    return pendulum.instance(moment)
