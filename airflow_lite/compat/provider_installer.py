"""Installs provider packages into this environment, without the Apache Airflow that they require.

An empty wheel takes the place of each of Apache Airflow's own distributions. It stays installed,
so `pip check` passes and a later `pip install` of anything that requires Airflow fetches none.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from airflow_lite.compat import AIRFLOW_VERSION
from airflow_lite.config.installed_providers import PACKAGE_PREFIX
from airflow_lite.core.errors import UserError

_LABEL = "+airflow.lite"
"""A local version, which no public index accepts. So a pin to it can only mean our empty wheel."""
_PLACEHOLDERS = {
    "apache-airflow": AIRFLOW_VERSION + _LABEL,
    "apache-airflow-core": AIRFLOW_VERSION + _LABEL,
    "apache-airflow-task-sdk": "1.4.1" + _LABEL,
}
_ASSUMED = (
    "asgiref",
    "attrs",
    "deprecated",
    "python-slugify",
    "requests",
    "structlog",
    "tabulate",
    "tenacity",
    f"{PACKAGE_PREFIX}common-compat",
)
"""What providers import without declaring it, because Apache Airflow would have brought it."""
_BUILD_ADVICE = {
    f"{PACKAGE_PREFIX}mysql": " If mysqlclient could not be built, install a C compiler, "
    "pkg-config and MariaDB's headers (Debian: gcc pkg-config libmariadb-dev).",
}


def install(names: Sequence[str]) -> list[str]:
    """Install the providers that the user has named, and return their packages' names."""
    wanted = [requirement_for(name) for name in names]
    _refuse_apache_airflow()
    with tempfile.TemporaryDirectory(prefix="airflow-lite-") as scratch:
        folder = Path(scratch)
        for name, version in _PLACEHOLDERS.items():
            _write_empty_wheel(folder, name, version)
        (folder / "limits.txt").write_text("\n".join(_limits()))
        places = ["--find-links", scratch, "--constraint", (folder / "limits.txt").as_uri()]
        command = [*_installer(), *places, *map(str, wanted), *_installed_providers(), *_ASSUMED]
        status = subprocess.run(command, check=False).returncode
    packages = [requirement.name for requirement in wanted]
    if status:
        advice = "".join(_BUILD_ADVICE.get(package, "") for package in packages)
        raise UserError(
            f"{', '.join(packages)} could not be installed. The installer's output above has the "
            f"cause.{advice}"
        )
    return packages


def requirement_for(text: str) -> Requirement:
    """Read `postgres`, `apache.hive`, `amazon[aiobotocore]>=9` or a package's whole name."""
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise UserError(
            f"{text!r} is not the name of a provider. Give one such as postgres, apache-hive or "
            "'amazon[aiobotocore]>=9'."
        ) from None
    name = canonicalize_name(requirement.name)
    if name in _PLACEHOLDERS or name == "airflow":
        raise UserError(f"{name} is not a provider, and airflow-lite takes its place.")
    short_name = re.sub(r"^(apache-)?airflow-providers-", "", name)
    if short_name == "standard":
        raise UserError("The standard provider is built into airflow-lite. Leave it out.")
    requirement.name = PACKAGE_PREFIX + short_name
    return requirement


def _refuse_apache_airflow() -> None:
    for found in metadata.distributions():
        if canonicalize_name(found.name) in _PLACEHOLDERS and not found.version.endswith(_LABEL):
            raise UserError(
                f"{found.name} {found.version} is installed here, and airflow-lite cannot share an "
                "environment with it. Install airflow-lite in a virtual environment of its own."
            )


def _installer() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    if uv := os.environ.get("UV") or shutil.which("uv"):  # `uv run` sets the variable.
        return [uv, "pip", "install", "--python", sys.executable]
    raise UserError(
        "This environment has no pip, and uv is not on PATH. Add pip with "
        f"`{sys.executable} -m ensurepip`."
    )


def _limits() -> Iterator[str]:
    """Neither installer looks at what installed packages require, so ours are spelt out."""
    yield from (f"{name}=={version}" for name, version in _PLACEHOLDERS.items())
    for requirement in map(Requirement, metadata.requires("airflow-lite") or ()):
        if not requirement.marker:
            yield f"{requirement.name}{requirement.specifier}"


def _installed_providers() -> list[str]:
    """Naming them again keeps a new provider from breaking what they depend on."""
    names = {canonicalize_name(found.name) for found in metadata.distributions()}
    return sorted(name for name in names if name.startswith(PACKAGE_PREFIX))


def _write_empty_wheel(folder: Path, name: str, version: str) -> None:
    stem = f"{name.replace('-', '_')}-{version}"
    files = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        "Summary: An empty placeholder. airflow-lite provides the airflow package.\n",
        "WHEEL": "Wheel-Version: 1.0\nGenerator: airflow-lite\nRoot-Is-Purelib: true\n"
        "Tag: py3-none-any\n",
    }
    files["RECORD"] = "".join(f"{stem}.dist-info/{file},,\n" for file in (*files, "RECORD"))
    with zipfile.ZipFile(folder / f"{stem}-py3-none-any.whl", "w") as wheel:
        for file, text in files.items():
            wheel.writestr(f"{stem}.dist-info/{file}", text)
