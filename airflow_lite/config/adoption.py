"""Takes over the settings of an Apache Airflow that decide what its DAG files mean."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from airflow_lite.config.option import Option
from airflow_lite.config.settings import Settings

_CARRIED: tuple[Option[Any], ...] = (
    Settings.catchup_by_default,
    Settings.create_cron_data_intervals,
    Settings.default_timezone,
    Settings.dags_are_paused_at_creation,
    Settings.dag_discovery_safe_mode,
    Settings.dag_ignore_file_syntax,
    Settings.dag_run_conf_overrides_params,
    Settings.dagbag_import_timeout,
    Settings.max_active_runs_per_dag,
    Settings.max_active_tasks_per_dag,
    Settings.max_map_length,
    Settings.default_task_retries,
    Settings.default_task_retry_delay,
    Settings.default_task_execution_timeout,
    Settings.default_task_weight_rule,
    Settings.default_owner,
    Settings.default_queue,
    Settings.sensor_timeout,
    Settings.sensitive_var_conn_names,
)


def old_folder(old: Settings, option: Option[Path], usual_name: str) -> Path | None:
    """A home that was moved, or that a container saw elsewhere, names paths that are not here."""
    return next((p for p in (getattr(old, option.name), old.home / usual_name) if p.is_dir()), None)


def settings_to_adopt(ours: Settings, old: Settings | None, major: int) -> dict[Option[Any], str]:
    """Whatever the user has set here already stays as it is."""
    wanted: dict[Option[Any], str] = {Settings.dag_defaults: f"airflow{major}"}
    if major == 3 and not (old and Settings.dag_ignore_file_syntax.given(old.source)):
        wanted[Settings.dag_ignore_file_syntax] = "glob"
    if old:
        wanted |= dict(_differences(ours, old))
    return {option: text for option, text in wanted.items() if not option.given(ours.source)}


def is_airflows_file(settings: Settings) -> bool:
    """Every airflow.cfg that Apache Airflow writes has this key, and ours never does."""
    return settings.source.from_file("core", "load_examples") is not None


def write_settings(path: Path, values: dict[Option[Any], str]) -> None:
    """Add lines to a file, and leave its comments as they are."""
    text = path.read_text(encoding="utf-8-sig")
    for option, value in values.items():
        header = re.compile(rf"^\[{option.section}\].*\n", re.MULTILINE)
        text += "" if header.search(text) else f"\n[{option.section}]\n"
        text = re.sub(rf"(?m)^{option.key} *= *\n", "", text)  # An empty one would come later.
        before, found, after = text.partition(header.findall(text)[0])
        text = f"{before}{found}{option.key} = {value.replace('%', '%%')}\n{after}"
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=path.stat().st_mode & 0o777)
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def _differences(ours: Settings, old: Settings) -> Iterator[tuple[Option[Any], str]]:
    for option in _CARRIED:
        if getattr(old, option.name) != option.parse(option.default):
            yield option, option.text(old.source, old.home)
    for option, name in ((Settings.dags_folder, "dags"), (Settings.plugins_folder, "plugins")):
        folder = old_folder(old, option, name)
        if folder and any(folder.iterdir()) and not any(getattr(ours, option.name).glob("*")):
            yield option, str(folder)
