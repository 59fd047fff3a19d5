"""Sends a function's source and arguments to another interpreter, and brings back its result."""

import importlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

from airflow_lite.core.clock import plain_utc
from airflow_lite.operators.python import PythonOperator
from airflow_lite.operators.subprocess_hook import (
    ExitCodes,
    RunsCommands,
    describe_exit,
    exit_codes,
    working_directory,
)
from airflow_lite.sdk.decorators.tasks import source_of
from airflow_lite.sdk.exceptions import AirflowException, AirflowSkipException

_SERIALIZERS = ("pickle", "dill", "cloudpickle")
_PROTOCOL = 4
"""The newest that every Python 3 in use can read."""
_RUN_FIELDS = "execution_date logical_date data_interval_start data_interval_end start_date"
_INSTANCE_FIELDS = "dag_id task_id run_id map_index try_number"
_COPIED_FIELDS = {
    "dag": "dag_id description fileloc",
    "task": "dag_id task_id owner retries",
    "ti": _INSTANCE_FIELDS,
    "task_instance": _INSTANCE_FIELDS,
    "dag_run": f"dag_id run_id conf external_trigger {_RUN_FIELDS}",
}
"""These objects of the context cannot cross over, so copies of their plain attributes do."""


class IsolatedPythonOperator(RunsCommands, PythonOperator):
    """The function sees nothing of its file, so it makes its own imports."""

    def __init__(
        self,
        *,
        python_callable: Callable[..., Any],
        serializer: str | None = None,
        string_args: Iterable[str] | None = None,
        expect_airflow: bool = True,
        skip_on_exit_code: ExitCodes = None,
        env_vars: dict[str, str] | None = None,
        inherit_env: bool = True,
        use_dill: bool = False,
        **kwargs: Any,
    ) -> None:
        """`expect_airflow` changes nothing: the context that is sent needs no library."""
        super().__init__(python_callable=python_callable, **kwargs)
        if not isinstance(python_callable, FunctionType) or python_callable.__name__ == "<lambda>":
            raise ValueError(
                f"The python_callable of task {self.task_id!r} must be a function made with def, "
                "because its source is run in another interpreter."
            )
        self.serializer = serializer or ("dill" if use_dill else "pickle")
        if self.serializer not in _SERIALIZERS:
            raise AirflowException(
                f"serializer must be one of {', '.join(_SERIALIZERS)}, not {serializer!r}."
            )
        self.string_args = list(string_args or ())
        self.expect_airflow = expect_airflow
        self.skip_on_exit_code = exit_codes(skip_on_exit_code)
        self.env_vars = env_vars
        self.inherit_env = inherit_env

    def get_python_source(self) -> str:
        return source_of(self.python_callable)

    def determine_kwargs(self, context: Mapping[str, Any]) -> dict[str, Any]:
        own = {**self.op_kwargs, "templates_dict": self.templates_dict}
        wanted = super().determine_kwargs(context)
        portable = {name: _portable(name, wanted[name]) for name in wanted.keys() - own.keys()}
        self._date_names = [name for name, value in portable.items() if type(value) is datetime]
        kept = {name: value for name, value in portable.items() if value is not NotImplemented}
        return kept | {name: own[name] for name in wanted.keys() & own.keys()}

    def _call_with(self, python: str) -> Any:
        serializer = self._serializer_module()
        kwargs = dict(self.op_kwargs)
        dates = {name: kwargs.pop(name) for name in getattr(self, "_date_names", ())}
        with working_directory() as name:
            folder = Path(name)
            arguments = (list(self.op_args), kwargs, dates)
            (folder / "arguments").write_bytes(serializer.dumps(arguments, _PROTOCOL))
            self._run_script(python, folder)
            result = folder / "result"
            return serializer.loads(result.read_bytes()) if result.exists() else None

    def _serializer_module(self) -> Any:
        try:
            return importlib.import_module(self.serializer)
        except ImportError:
            raise AirflowException(
                f"serializer={self.serializer!r} needs: pip install {self.serializer}"
            ) from None

    def _run_script(self, python: str, folder: Path) -> None:
        call = {
            "name": self.python_callable.__name__,
            "source": self.get_python_source(),
            "string_args": [str(text) for text in self.string_args],
            "serializer": self.serializer,
            "protocol": _PROTOCOL,
        }
        (folder / "call.json").write_text(json.dumps(call))
        # Where it lies, its neighbours would shadow modules that the function imports.
        script = shutil.copy(Path(__file__).with_name("script.py"), folder / "airflow_task.py")
        env = {**(os.environ if self.inherit_env else {}), **(self.env_vars or {})}
        command = [python, "-u", str(script)]
        exit_code, _ = self.subprocess_hook.run_command(command, env, cwd=os.getcwd())
        if exit_code in self.skip_on_exit_code:
            raise AirflowSkipException(f"The function's exit code {exit_code} means skip.")
        if exit_code:
            error = folder / "error"
            reason = f": {error.read_text('utf-8')}" if error.exists() else "."
            raise AirflowException(f"The function {describe_exit(exit_code)}{reason}")


def _portable(name: str, value: Any) -> Any:
    """Return a value of the context in standard types, or NotImplemented."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, datetime):
        return plain_utc(value)
    if name == "params":
        return dict(value)
    if name in _COPIED_FIELDS:
        fields = {field: getattr(value, field, None) for field in _COPIED_FIELDS[name].split()}
        dates = {k: plain_utc(v) for k, v in fields.items() if isinstance(v, datetime)}
        return SimpleNamespace(**fields | dates)
    return NotImplemented
