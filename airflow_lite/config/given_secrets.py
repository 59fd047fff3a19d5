"""The secrets that a process starts with, which a plain `env` would print."""

from collections.abc import Iterator

from airflow_lite.config.settings import Settings
from airflow_lite.config.source import with_variables
from airflow_lite.core.masking import Masker
from airflow_lite.core.secret_search import SHORTEST_UNREAD, secrets_in

_PREFIXES = ("AIRFLOW_CONN_", "AIRFLOW_VAR_", "AIRFLOW__")
_DATABASE_PASSWORDS = ("PGPASSWORD", "MYSQL_PWD")


def new_masker(settings: Settings) -> Masker:
    """Return a masker that knows the secrets of the environment and of airflow.cfg."""
    masker = Masker(settings.sensitive_var_conn_names)
    for line, name, text in _given(settings):
        for part in text.split(",") if name.lower() == "fernet_key" else [text]:
            for secret in secrets_in(part.strip(), name, masker):
                masker.add(secret if len(secret) >= SHORTEST_UNREAD else line)
    return masker


def _given(settings: Settings) -> Iterator[tuple[str | None, str, str]]:
    """Yield each value as `env` prints it, with the name to judge it by."""
    environment = settings.source.environment
    for variable in environment:
        if variable in _DATABASE_PASSWORDS:
            name = "password"
        elif variable.startswith(_PREFIXES):
            name = _name_in(variable)
        else:
            continue
        text = environment[variable]
        in_force = with_variables(name, text) if variable.startswith("AIRFLOW__") else text
        yield f"{variable}={text}", name, in_force
    for option in Settings.options():
        for section, key in option.places if option.is_secret else ():
            if in_file := settings.source.from_file(section, key):
                yield None, key, in_file


def _name_in(variable: str) -> str:
    if variable.startswith("AIRFLOW__"):
        return "" if variable.endswith("_CMD") else variable.rpartition("__")[2]
    # A Connection called `secrets_vault` has a host that is no secret.
    return "" if variable.startswith("AIRFLOW_CONN_") else variable
