"""Calls a function in a new virtual environment, or with an interpreter that exists."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from airflow_lite.operators.hooks import PackageIndexHook
from airflow_lite.operators.isolated.base import IsolatedPythonOperator
from airflow_lite.operators.isolated.environment import Environment
from airflow_lite.operators.python import BranchPythonOperator, PythonOperator
from airflow_lite.sdk.exceptions import AirflowException

Texts = str | Iterable[str] | None


def _listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts or ())


class PythonVirtualenvOperator(IsolatedPythonOperator):
    template_fields: Sequence[str] = (
        *PythonOperator.template_fields,
        "requirements",
        "index_urls",
        "index_urls_from_connection_ids",
        "venv_cache_path",
    )
    template_ext: Sequence[str] = (".txt",)

    def __init__(
        self,
        python_callable: Callable[..., Any],
        *,
        requirements: Texts = None,
        python_version: str | float | None = None,
        system_site_packages: bool = True,
        pip_install_options: list[str] | None = None,
        index_urls: Texts = None,
        index_urls_from_connection_ids: Texts = None,
        venv_cache_path: str | os.PathLike[str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(python_callable=python_callable, **kwargs)
        if python_version is not None and str(python_version).partition(".")[0] != "3":
            raise AirflowException(
                f"The python_version of task {self.task_id!r} must be 3.x, not {python_version}."
            )
        self.requirements = _listed(requirements)
        self.python_version = python_version
        self.system_site_packages = system_site_packages
        self.pip_install_options = pip_install_options
        self.index_urls = None if index_urls is None else _listed(index_urls)
        self.index_urls_from_connection_ids = _listed(index_urls_from_connection_ids)
        self.venv_cache_path = os.fspath(venv_cache_path) if venv_cache_path else None

    def execute_callable(self) -> Any:
        requirements = [line for text in self.requirements for line in _listed(text)]
        if self.serializer != "pickle" and not self.system_site_packages:
            requirements.append(self.serializer)
        more_urls = [PackageIndexHook(id).get_conn() for id in self.index_urls_from_connection_ids]
        environment = Environment(
            self._base_python(),
            requirements,
            self.system_site_packages,
            list(self.pip_install_options or ()),
            [*(self.index_urls or ()), *more_urls] if more_urls else self.index_urls,
        )
        with environment.python(self.subprocess_hook, self.venv_cache_path) as python:
            return self._call_with(python)

    def _base_python(self) -> str:
        wanted = str(self.python_version or 3).split(".")
        if wanted == [str(part) for part in sys.version_info[: len(wanted)]]:
            return sys.executable
        name = f"python{self.python_version}"
        if (found := shutil.which(name)) is None:
            raise AirflowException(f"python_version needs {name}, which is not on the PATH.")
        return found


class ExternalPythonOperator(IsolatedPythonOperator):
    template_fields: Sequence[str] = (*PythonOperator.template_fields, "python")

    def __init__(
        self,
        *,
        python: str,
        python_callable: Callable[..., Any],
        expect_pendulum: bool = False,
        **kwargs: Any,
    ) -> None:
        """Dates are pendulum's wherever pendulum is installed, expected or not."""
        super().__init__(python_callable=python_callable, **kwargs)
        if not python:
            raise ValueError(f"Give task {self.task_id!r} the path of an interpreter as python.")
        self.python = python
        self.expect_pendulum = expect_pendulum

    def execute_callable(self) -> Any:
        if not (os.path.isabs(self.python) and os.path.isfile(self.python)):
            raise ValueError(f"python must be the absolute path of an interpreter: {self.python}")
        return self._call_with(os.fspath(self.python))


class BranchPythonVirtualenvOperator(BranchPythonOperator, PythonVirtualenvOperator):
    pass


class BranchExternalPythonOperator(BranchPythonOperator, ExternalPythonOperator):
    pass
