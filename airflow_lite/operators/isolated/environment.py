"""Builds the virtual environment that a task asks for."""

import fcntl
import hashlib
import json
import os
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from airflow_lite.operators.subprocess_hook import SubprocessHook, describe_exit, working_directory
from airflow_lite.sdk.exceptions import AirflowException


@dataclass
class Environment:
    base_python: str
    requirements: list[str]
    sees_our_packages: bool
    pip_options: list[str]
    index_urls: list[str] | None

    @contextmanager
    def python(self, hook: SubprocessHook, cache: str | None) -> Iterator[str]:
        """Give its interpreter. Without a `cache` folder, it is removed afterwards."""
        if cache:
            yield str(self._cached(hook, Path(cache).absolute()) / "bin" / "python")
            return
        with working_directory() as folder:
            self._build(hook, Path(folder))
            yield f"{folder}/bin/python"

    def _cached(self, hook: SubprocessHook, cache: Path) -> Path:
        digest = hashlib.sha256(json.dumps([sys.version, *astuple(self)]).encode()).hexdigest()
        folder = cache / f"venv-{digest[:16]}"
        cache.mkdir(parents=True, exist_ok=True)
        with folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            # The mark comes last, so a build that was killed is done again.
            if not (mark := folder / "complete").exists():
                self._build(hook, folder)
                mark.touch()
        return folder

    def _build(self, hook: SubprocessHook, folder: Path) -> None:
        options = ["--clear"]
        options += [] if self.requirements else ["--without-pip"]
        options += ["--system-site-packages"] if self.sees_our_packages else []
        _run(
            hook, "Making the environment", [self.base_python, "-m", "venv", *options, str(folder)]
        )
        if self.sees_our_packages and self.base_python == sys.executable:
            _share_our_packages(folder)
        if self.requirements:
            listing = folder / "requirements.txt"
            listing.write_text("\n".join(self.requirements), encoding="utf-8")
            pip = [f"{folder}/bin/python", "-m", "pip", "install", *self.pip_options]
            _run(hook, "pip", [*pip, "-r", str(listing)], self._pip_variables())

    def _pip_variables(self) -> dict[str, str]:
        """A URL can hold a password, which everyone could read in a command line."""
        variables = {"PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        if self.index_urls:
            variables["PIP_INDEX_URL"] = self.index_urls[0]
            variables["PIP_EXTRA_INDEX_URL"] = " ".join(self.index_urls[1:])
        elif self.index_urls is not None:
            variables["PIP_NO_INDEX"] = "1"
        return variables


def _share_our_packages(folder: Path) -> None:
    """`--system-site-packages` looks past the virtual environment that we may be in ourselves."""
    lines = (f"import site; site.addsitedir({path!a})\n" for path in site.getsitepackages())
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "airflow_lite_host.pth").write_text("".join(lines))


def _run(
    hook: SubprocessHook, step: str, command: list[str], variables: dict[str, str] | None = None
) -> None:
    exit_code, last_line = hook.run_command(command, {**os.environ, **(variables or {})})
    if exit_code:
        raise AirflowException(f"{step} {describe_exit(exit_code)}: {last_line}")
