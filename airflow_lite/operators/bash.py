"""Runs a Bash command or script."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from tempfile import NamedTemporaryFile
from typing import Any

from airflow_lite.operators.subprocess_hook import (
    ExitCodes,
    RunsCommands,
    describe_exit,
    exit_codes,
)
from airflow_lite.sdk.context import context_to_airflow_vars
from airflow_lite.sdk.exceptions import AirflowException, AirflowSkipException
from airflow_lite.sdk.operator import BaseOperator

_LONGEST_ARGUMENT = 100_000
"""Linux refuses a single argument of more than 128 KiB."""


@cache
def _find_bash(path: str | None) -> str:
    return shutil.which("bash", path=path) or "bash"


@contextmanager
def bash_arguments(script: str) -> Iterator[list[str]]:
    """Give the command line that runs `script`, however long it is."""
    bash = _find_bash(os.environ.get("PATH"))
    encoded = script.encode(errors="surrogateescape")  # The locale may be ASCII.
    if len(encoded) <= _LONGEST_ARGUMENT:
        yield [bash, "-c", os.fsdecode(encoded)]
        return
    with NamedTemporaryFile(prefix="airflowtmp", suffix=".sh") as file:
        file.write(encoded)
        file.flush()
        yield [bash, file.name]


class BashOperator(RunsCommands, BaseOperator):
    """Its result is the last line that the command prints."""

    template_fields: Sequence[str] = ("bash_command", "env", "cwd")
    template_fields_renderers = {"bash_command": "bash", "env": "json"}
    template_ext: Sequence[str] = (".sh", ".bash")
    ui_color = "#f0ede4"

    def __init__(
        self,
        bash_command: str,
        *,
        env: dict[str, str] | None = None,
        append_env: bool = False,
        output_encoding: str = "utf-8",
        skip_on_exit_code: ExitCodes = 99,
        cwd: str | None = None,
        output_processor: Callable[[str], Any] = str,
        skip_exit_code: int | None = None,
        xcom_push: bool | None = None,
        **kwargs: Any,
    ) -> None:
        """`skip_exit_code` and `xcom_push` are the older spellings."""
        if xcom_push is not None:
            kwargs["do_xcom_push"] = xcom_push
        super().__init__(**kwargs)
        self.bash_command = bash_command
        self.env = env
        self.append_env = append_env
        self.output_encoding = output_encoding
        self.skip_on_exit_code = exit_codes(
            skip_on_exit_code if skip_exit_code is None else skip_exit_code
        )
        self.cwd = cwd
        self.output_processor = output_processor

    @cached_property
    def xcom_push_flag(self) -> bool:
        """Subclasses from Airflow 1.10 read it."""
        return self.do_xcom_push

    def get_env(self, context: Any) -> dict[str, str]:
        inherited = os.environ if self.env is None or self.append_env else {}
        about_task = context_to_airflow_vars(context or {}, in_env_var_format=True)
        return {**inherited, **(self.env or {}), **about_task}

    def execute(self, context: Any) -> Any:
        if not isinstance(self.bash_command, str):
            raise TypeError(f"bash_command must be a string, not {self.bash_command!r}.")
        if self.cwd is not None and not os.path.isdir(self.cwd):
            raise AirflowException(f"cwd must be an existing folder, and {self.cwd} is not.")
        self.log.info("Running command: %s", self.bash_command)
        with bash_arguments(self.bash_command) as command:
            exit_code, last_line = self.subprocess_hook.run_command(
                command, self.get_env(context), self.output_encoding, self.cwd
            )
        if exit_code in self.skip_on_exit_code:
            raise AirflowSkipException(f"The command's exit code {exit_code} means skip.")
        if exit_code:
            raise AirflowException(f"Bash command failed. The command {describe_exit(exit_code)}.")
        return self.output_processor(last_line)
