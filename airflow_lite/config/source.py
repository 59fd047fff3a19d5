"""Where the text of a setting comes from: the environment, then airflow.cfg."""

import configparser
import os
from collections.abc import Mapping
from pathlib import Path

from airflow_lite.core.errors import UserError

_COMMAND_SECONDS = 60


def variable_name(section: str, key: str) -> str:
    return f"AIRFLOW__{section.replace('.', '_')}__{key}".upper()


def with_variables(key: str, text: str) -> str:
    """Replace $NAME and ${NAME}, as Airflow does in every value but a command."""
    return text if key.endswith("_cmd") else os.path.expandvars(text)


class Source:
    def __init__(self, path: Path, environment: Mapping[str, str]) -> None:
        self.path = path
        self.environment = environment
        self.sections = _read(path)

    def from_environment(self, section: str, key: str) -> str | None:
        text = self.environment.get(variable_name(section, key))
        return text and with_variables(key, text)

    def from_file(self, section: str, key: str) -> str | None:
        text = self.sections.get(section.lower(), {}).get(key.lower())
        return text and with_variables(key, text)


def output_of(command: str, setting: str) -> str:
    """Run the command of a `..._cmd` setting, which keeps a secret out of the file."""
    import shlex
    import subprocess

    try:
        done = subprocess.run(
            shlex.split(command), capture_output=True, text=True, timeout=_COMMAND_SECONDS
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise UserError(f"The command in {setting}_cmd could not be run: {error}") from None
    if done.returncode:
        raise UserError(f"The command in {setting}_cmd failed: {done.stderr.strip()}")
    return done.stdout.strip()


def _read(path: Path) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(path.read_text(encoding="utf-8-sig"), str(path))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:  # Going on with the defaults could mean another database.
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except configparser.ParsingError as error:  # Its own text quotes the line, which may be secret.
        line = getattr(error, "lineno", None) or error.errors[0][0]
        raise UserError(
            f"{path} cannot be read: line {line} is not `key = value` under a [section]."
        ) from None
    sections: dict[str, dict[str, str]] = {}
    for name in parser.sections():
        # Airflow's files double each percent sign.
        values = {key: text.replace("%%", "%") for key, text in parser[name].items()}
        sections.setdefault(name.strip().lower(), {}).update(values)
    return sections
