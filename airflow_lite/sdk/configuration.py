"""`airflow.configuration.conf`: any section and key, ours or the user's own."""

import json
import os
from collections.abc import Callable
from configparser import ConfigParser, SectionProxy
from functools import cache
from typing import Any

from airflow_lite.config.option import Option, boolean, expanded
from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.config.source import variable_name
from airflow_lite.sdk.enums import NOTSET
from airflow_lite.sdk.exceptions import AirflowConfigException
from airflow_lite.sdk.module_loading import import_string
from airflow_lite.sdk.providers import ProvidersManager

_FACTS = {
    ("core", "unit_test_mode"): "False",
    ("core", "load_examples"): "False",
    ("core", "security"): "",
    ("core", "multi_team"): "False",
    ("core", "default_impersonation"): "",
    ("logging", "remote_log_conn_id"): "",
    ("webserver", "rbac"): "True",
    ("kerberos", "ccache"): "/tmp/airflow_krb5_ccache",
    ("kerberos", "forwardable"): "True",
    ("kerberos", "include_ip"): "True",
    ("kerberos", "keytab"): "airflow.keytab",
    ("kerberos", "kinit_path"): "kinit",
    ("kerberos", "principal"): "airflow",
    ("kerberos", "reinit_frequency"): "3600",
    ("logging", "remote_logging"): "False",
    ("scheduler", "catchup_by_default"): "True",
    ("scheduler", "create_cron_data_intervals"): "True",
    ("scheduler", "child_process_log_directory"): "{AIRFLOW_HOME}/logs/scheduler",
    ("core", "airflow_home"): "{AIRFLOW_HOME}",
}
"""Airflow's answers for keys that DAGs and providers read with no fallback."""


@cache
def _options() -> dict[tuple[str, str], Option[Any]]:
    return {place: option for option in Settings.options() for place in option.places}


def _lookup(section: str, key: str) -> str | None:
    settings = current_settings()
    option = _options().get((section, key))
    if option:
        text: str | None = option.text(settings.source, settings.home)
    else:
        text = settings.source.from_environment(section, key)
        text = settings.source.from_file(section, key) if text is None else text
    if not text and (section, key) in _FACTS:
        text = _FACTS[section, key].replace("{AIRFLOW_HOME}", str(settings.home))
    return text and expanded(text)


class AirflowConfigParser:
    def get(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._read(section, key, fallback, str)

    get_mandatory_value = get

    def getboolean(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._read(section, key, fallback, boolean)

    def getint(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._read(section, key, fallback, int)

    def getfloat(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        return self._read(section, key, fallback, float)

    def getjson(self, section: str, key: str, fallback: Any = None, **_: Any) -> Any:
        return self._read(section, key, fallback, json.loads)

    def getimport(self, section: str, key: str, fallback: Any = NOTSET, **_: Any) -> Any:
        path = self.get(section, key, fallback)
        return import_string(path) if path else None

    def getlist(
        self, section: str, key: str, delimiter: str = ",", fallback: Any = NOTSET, **_: Any
    ) -> Any:
        return self._read(section, key, fallback, lambda t: [w.strip() for w in t.split(delimiter)])

    def _read(self, section: str, key: str, fallback: Any, parse: Callable[[str], Any]) -> Any:
        section, key = section.lower(), key.lower()
        text = _lookup(section, key)
        if text is None and fallback is NOTSET:
            text = ProvidersManager().setting_default(section, key)
        # Our own options are empty where Airflow's are unset.
        is_unset = parse is not str or (fallback is not NOTSET and (section, key) in _options())
        if text is None or (not text and is_unset):
            if fallback is NOTSET:
                raise AirflowConfigException(
                    f"[{section}] {key} is not set. Put it in airflow.cfg, or set "
                    f"{variable_name(section, key)}."
                )
            return fallback
        try:
            return parse(text)
        except ValueError as error:
            raise AirflowConfigException(f"[{section}] {key} is not valid: {error}") from None

    def has_option(self, section: str, option: str, **_: Any) -> bool:
        return _lookup(section.lower(), option.lower()) is not None

    def has_section(self, section: str) -> bool:
        return section.lower() in self.sections()

    __contains__ = has_section

    def sections(self) -> list[str]:
        return sorted({section for section, _ in self._places()})

    def options(self, section: str) -> list[str]:
        return sorted(key for name, key in self._places() if name == section.lower())

    def getsection(self, section: str) -> dict[str, Any] | None:
        return {key: _typed(self.get(section, key)) for key in self.options(section)} or None

    def items(self, section: str) -> list[tuple[str, str]]:
        return [(key, self.get(section, key)) for key in self.options(section)]

    def __getitem__(self, section: str) -> SectionProxy:
        parser = ConfigParser(interpolation=None)
        parser[section] = dict(self.items(section))
        return parser[section]

    def as_dict(self, display_sensitive: bool = False, **_: Any) -> dict[str, dict[str, str]]:
        values = {section: dict(self.items(section)) for section in self.sections()}
        for (section, key), option in _options().items():
            if option.is_secret and not display_sensitive:
                values[section][key] = "< hidden >"
        return values

    def add_section(self, section: str) -> None:
        current_settings().source.sections.setdefault(section.lower(), {})

    def set(self, section: str, option: str, value: str) -> None:
        """Change a value for this process, unless the environment sets it."""
        self.add_section(section)
        settings = current_settings()
        settings.source.sections[section.lower()][option.lower()] = value
        if declared := _options().get((section.lower(), option.lower())):
            vars(settings).pop(declared.name, None)

    def _places(self) -> frozenset[tuple[str, str]]:
        in_file = current_settings().source.sections
        names = (name.lower().split("__", 2) for name in os.environ if name.startswith("AIRFLOW__"))
        return frozenset(
            [
                *_options(),
                *((section, key) for section, keys in in_file.items() for key in keys),
                *((name[1], name[2]) for name in names if len(name) == 3),
            ]
        )


def _typed(text: str) -> Any:
    for parse in (int, float):
        try:
            return parse(text)
        except ValueError:
            continue
    return {"true": True, "t": True, "false": False, "f": False}.get(text.lower(), text)


conf = AirflowConfigParser()
get, getboolean, getint, getfloat = conf.get, conf.getboolean, conf.getint, conf.getfloat
has_option, getsection, as_dict = conf.has_option, conf.getsection, conf.as_dict


def get_airflow_home() -> str:
    return str(current_settings().home)


_CONSTANTS: dict[str, Callable[[Settings], Any]] = {
    "AIRFLOW_HOME": lambda s: str(s.home),
    "AIRFLOW_CONFIG": lambda s: str(s.source.path),
    "DAGS_FOLDER": lambda s: str(s.dags_folder),
    "PLUGINS_FOLDER": lambda s: str(s.plugins_folder),
    "SQL_ALCHEMY_CONN": lambda s: s.sql_alchemy_conn,
    "LOG_FORMAT": lambda s: s.log_format,
    "LOGGING_LEVEL": lambda s: s.logging_level.upper(),
    "TIMEZONE": lambda s: import_string("pendulum.timezone")(s.default_timezone),
}


def __getattr__(name: str) -> Any:
    """The constants of `airflow.settings`, read when they are asked for."""
    if name not in _CONSTANTS:
        raise AttributeError(name)
    return _CONSTANTS[name](current_settings())
