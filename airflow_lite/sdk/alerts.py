"""The email that tells a task's owners that a try has failed."""

import html
import os
from pathlib import Path
from typing import Any

from airflow_lite.config.settings import current_settings
from airflow_lite.sdk.email import send_email
from airflow_lite.sdk.logging_mixin import task_log
from airflow_lite.sdk.masking import masker

_TAIL_LINES = 50
_TAIL_BYTES = 16_000

_BODY = """\
<p>Task <b>{task_id}</b> of DAG <b>{dag_id}</b> failed in run {run_id}, \
on try {try_number} of {tries}, on {host}.</p>
<pre>{error}</pre>
<p><a href="{link}">Open the task's log</a></p>
<pre>{log_tail}</pre>
"""


def send_alert(task_instance: Any, context: Any, exception: BaseException | str | None) -> None:
    """Mail the task's `email`. A mail server that is down only earns a line in the log."""
    try:
        subject, body = _compose(task_instance, context, _describe(exception))
        send_email(task_instance.task.email, subject, body)
    except Exception as error:
        task_log.error("The alert to %s was not sent: %s", task_instance.task.email, error)


def _describe(exception: BaseException | str | None) -> str:
    if isinstance(exception, BaseException):
        exception = f"{type(exception).__name__}: {exception}"
    return masker().text(exception or "The task ended without giving a reason.")


def _compose(ti: Any, context: Any, error: str) -> tuple[str, str]:
    settings = current_settings()
    facts = {
        "task_id": ti.task_id,
        "dag_id": ti.dag_id,
        "run_id": ti.run_id,
        "try_number": ti.try_number,
        "tries": max(ti.max_tries + 1, ti.try_number),
        "host": ti.hostname or os.uname().nodename,
        "error": error,
        "link": ti.log_url,
        "log_tail": masker().text(_log_tail(ti.log_filepath)),
    }
    body = _BODY.format_map({name: html.escape(str(fact)) for name, fact in facts.items()})
    return (
        _custom(settings.email_subject_template, ti, context, facts, is_html=False)
        or f"Airflow alert: {ti}",
        _custom(settings.email_content_template, ti, context, facts, is_html=True) or body,
    )


def _log_tail(path: str | None) -> str:
    if path is None or not os.path.exists(path):
        return ""
    with open(path, "rb") as log:
        start = log.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
        lines = log.read(_TAIL_BYTES).decode(errors="backslashreplace").splitlines()
    # A line that is cut may start inside a secret, which masking would then miss.
    return "\n".join(lines[1 if start else 0 :][-_TAIL_LINES:])


def _custom(path: str, ti: Any, context: Any, facts: dict[str, Any], is_html: bool) -> str | None:
    """Render a template of the user's. If it is broken, the alert goes out in our own words."""
    if not path:
        return None
    from markupsafe import Markup, escape

    values = {
        "exception": facts["error"],
        "exception_html": Markup("<br>").join(map(escape, facts["error"].splitlines())),
        "try_number": ti.try_number,
        "max_tries": ti.max_tries,
        "log_tail": facts["log_tail"],
    }
    try:
        environment = ti.task.dag.get_template_env(force_sandboxed=True)
        environment = environment.overlay(autoescape=is_html, finalize=_masked)
        template = environment.from_string(Path(path).read_text(encoding="utf-8-sig"))
        return str(template.render(context.unpacked(with_unlisted=True) | values))
    except Exception as error:
        task_log.error("The email template %s cannot be used: %s", path, error)
        return None


def _masked(value: Any) -> Any:
    """Masks before Jinja escapes, since an escaped secret is no longer recognised."""
    return value if hasattr(value, "__html__") else masker().text(str(value))
