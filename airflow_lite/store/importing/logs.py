"""Finds the log of each of Airflow's tries, and brings the file into our log folder."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from jinja2 import TemplateError
from jinja2.sandbox import SandboxedEnvironment
from msgspec.structs import replace

from airflow_lite.core.log_names import confined, log_fields
from airflow_lite.core.records import InstanceRecord, RunRecord
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Source

_BEFORE_2_3 = "{dag_id}/{task_id}/{ts}/{try_number}.log"
_GROUP_MARKS = ("::group::", "::endgroup::")


class OldLogs:
    def __init__(
        self, source: Source, template: str | None, old: Path | None, new: Path, report: Report
    ) -> None:
        """`template` is Airflow's setting, for runs that name none. `old` is its log folder."""
        texts = {row["id"]: row["filename"] for row in source.all_rows("log_template")}
        self._default = _renderer(_BEFORE_2_3 if texts else template or _BEFORE_2_3)
        self._renderers = {row_id: _renderer(text) for row_id, text in texts.items()}
        self._old = old if old and old.resolve() != new.resolve() else None
        self._new, self._report, self._is_json = new, report, source.major == 3

    def take_over(
        self, template_id: int | None, run: RunRecord, instance: InstanceRecord, try_number: int
    ) -> str | None:
        """Return the log's path within the folder. The file need not exist."""
        render = self._renderers.get(template_id, self._default)
        try:
            path = confined(render(log_fields(run, replace(instance, try_number=try_number))))
        except (TemplateError, LookupError, ValueError, AttributeError, TypeError):
            self._report.remark("logs left out (their file name template cannot be filled in)")
            return None
        if self._old and os.path.isfile(old := os.path.join(self._old, path)):
            try:
                self._bring(Path(old), self._new / path)
                self._report.imported["log files"] += 1
            except OSError as error:
                self._report.remark(f"log files left out ({error.strerror})", path)
        return path

    def _bring(self, old: Path, new: Path) -> None:
        """Both names may be one file, so the new one is replaced and never written to."""
        if self._old and not old.resolve().is_relative_to(self._old.resolve()):
            raise PermissionError(0, "a link leads out of the log folder")
        self._new.mkdir(mode=0o700, parents=True, exist_ok=True)
        new.parent.mkdir(parents=True, exist_ok=True)
        if new.parent.samefile(old.parent):  # By a link or a mount, so it is Airflow's only copy.
            return
        new.unlink(missing_ok=True)
        if self._is_json:
            with old.open(errors="replace") as lines, new.open("w", errors="replace") as text:
                text.writelines(map(_as_text, lines))
            return
        try:
            new.hardlink_to(old.resolve())
        except OSError:  # It is on another disk, or another user's.
            shutil.copyfile(old, new)


def _renderer(text: str) -> Callable[[dict[str, Any]], str]:
    """Templates come out of a database, so Jinja's sandbox fills them in."""
    sandbox = SandboxedEnvironment()
    try:
        if "{{" in text:
            return sandbox.from_string(text).render
    except TemplateError:
        pass  # `format` fails on it too, and each failure is reported.
    formatter = sandbox.wrap_str_format(text.format)
    assert formatter
    return lambda fields: formatter(**fields)


def _as_text(line: str) -> str:
    """Airflow 3 writes each message as a JSON object."""
    try:
        entry = json.loads(line)
        if str(entry["event"]).startswith(_GROUP_MARKS):
            return ""
        head = f"[{entry['timestamp']}] {{{entry.get('logger', '')}}} {entry['level'].upper()}"
        return "\n".join([f"{head} - {entry['event']}", *_tracebacks(entry), ""])
    except (ValueError, LookupError, TypeError, AttributeError):
        return line


def _tracebacks(entry: dict[str, Any]) -> Iterator[str]:
    for error in reversed(entry.get("error_detail") or ()):
        yield "Traceback (most recent call last):"
        for frame in error["frames"]:
            yield f'  File "{frame["filename"]}", line {frame["lineno"]}, in {frame["name"]}'
        yield f"{error['exc_type']}: {error['exc_value']}"
