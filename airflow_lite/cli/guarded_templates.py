"""The templates that put text from a trigger into a shell command or SQL, for `check`."""

import re
from collections.abc import Iterator
from pathlib import Path

from airflow_lite.core.parse_report import ParseReport
from airflow_lite.core.spec import TaskSpec
from airflow_lite.sdk.templating.trigger_text import guarded_expressions, language_of

_FILE_NAME = re.compile(r"[\w./-]+\.(?:sh|bash|sql|hql)\b")


def guarded_templates(report: ParseReport) -> list[dict[str, str]]:
    """Name each expression once, with the first task that has it."""
    found: dict[tuple[str, str], dict[str, str]] = {}
    texts: dict[str, str] = {}

    def read(name: str) -> str:
        if name not in texts:
            texts[name] = _text_of(name, Path(report.fileloc).parent)
        return texts[name]

    for dag in report.dags:
        for task in dag.tasks:
            for field, text in _code_fields(task):
                whole = " ".join([text, *map(read, _FILE_NAME.findall(text))])
                place = {"dag_id": dag.dag_id, "task_id": task.task_id, "field": field}
                for expression in guarded_expressions(whole):
                    found.setdefault((field, expression), place | {"expression": expression})
    return list(found.values())


def _code_fields(task: TaskSpec) -> Iterator[tuple[str, str]]:
    for field, text in task.templates.items():
        builds_command = task.operator == "@task.bash" and field in ("op_args", "op_kwargs")
        if builds_command or language_of(field, task.template_renderers.get(field), text):
            yield field, text


def _text_of(name: str, folder: Path) -> str:
    """A spec does not have the DAG's template_searchpath, which is usually below its folder."""
    path = None if name.startswith("/") else next(folder.rglob(name), None)
    return path.read_text(encoding="utf-8-sig", errors="replace") if path and path.is_file() else ""
