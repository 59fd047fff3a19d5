"""Renders the date of an ExternalTaskMarker without its DAG file, which is user code."""

from datetime import datetime, timedelta

import pendulum
from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from airflow_lite.core.days import ds_add
from airflow_lite.core.errors import UserError
from airflow_lite.core.records import RunRecord


def render_date(template: str, run: RunRecord) -> datetime:
    date = pendulum.instance(run.sort_date)
    names = {
        "logical_date": date,
        "execution_date": date,
        "data_interval_start": pendulum.instance(run.data_interval_start or date),
        "data_interval_end": pendulum.instance(run.data_interval_end or date),
        "ds": date.to_date_string(),
        "ts": date.isoformat(),
        "macros": {"timedelta": timedelta, "datetime": datetime, "ds_add": ds_add},
    }
    try:
        source = ImmutableSandboxedEnvironment(undefined=StrictUndefined).from_string(template)
        moment = datetime.fromisoformat(source.render(names).strip())
    except (TemplateError, ValueError, TypeError) as error:
        raise UserError(
            f"The date {template!r} of an ExternalTaskMarker cannot be worked out ({error}). "
            f"It may use {', '.join(names)}. To leave that DAG alone, clear without Recursive, "
            "or with --exclude-subdags."
        ) from None
    return pendulum.instance(moment)
