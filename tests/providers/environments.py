"""Virtual environments with providers in them, made once and kept between runs of the tests."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from airflow_lite.compat import provider_installer
from tests.support.waiting import require_program

PROJECT = Path(__file__).parents[2]
_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "airflow-lite-tests")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert not done.returncode, (done.stdout + done.stderr)[-4000:]
    return done.stdout


def uv_program():
    return require_program("uv", str(Path(sys.executable).parent))


def uv_install(folder, *packages):
    run(uv_program(), "pip", "install", "--python", folder / "bin/python", *packages)


def cached(name, ingredients, build):
    """Return a folder that `build` has filled, now or in a run that had the same ingredients."""
    folder = _CACHE / f"{name}-{hashlib.sha256(bytes(PROJECT)).hexdigest()[:8]}"
    label = hashlib.sha256(repr((sys.version, ingredients)).encode()).hexdigest()
    _CACHE.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / label).exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            (folder / label).touch()
    return folder


def with_packages(name, *packages):
    return cached(name, packages, lambda folder: _make(folder, *packages)) / "bin"


def with_providers(name, providers, packages=()):
    """Return the `bin` of an environment that `providers install` has filled."""

    def build(folder):
        _make(folder, "--editable", PROJECT, *packages)
        env = os.environ | {"UV": uv_program()}
        run(folder / "bin/airflow-lite", "providers", "install", *providers, env=env)

    requirements = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"][
        "dependencies"
    ]
    recipes = (requirements, Path(provider_installer.__file__).read_text())
    return cached(name, (providers, packages, recipes), build) / "bin"


def _make(folder, *packages):
    run(uv_program(), "venv", "--python", sys.executable, folder)
    uv_install(folder, *packages)
