"""Runs a command in a process group of its own, and logs what it prints."""

import os
import signal
import subprocess
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from airflow_lite.core.launch import TOKEN_VARIABLE
from airflow_lite.sdk.hook import BaseHook
from airflow_lite.sdk.masking import logs_program_output

ExitCodes = int | Container[int] | None


class SubprocessResult(NamedTuple):
    exit_code: int
    output: str
    """The last line."""


def exit_codes(given: ExitCodes) -> Container[int]:
    if given is None:
        return []
    return [given] if isinstance(given, int) else given


def describe_exit(exit_code: int) -> str:
    if exit_code < 0:
        return f"was ended by signal {-exit_code} ({signal.strsignal(-exit_code)})"
    return f"returned a non-zero exit code {exit_code}"


@contextmanager
def working_directory(cwd: str | None = None) -> Iterator[str]:
    """Give `cwd`, or else a folder that is removed afterwards."""
    if cwd is not None:
        yield cwd
        return
    with TemporaryDirectory(prefix="airflowtmp", ignore_cleanup_errors=True) as folder:
        yield folder


class SubprocessHook(BaseHook):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.sub_process: subprocess.Popen[bytes] | None = None

    def run_command(
        self,
        command: list[str],
        env: Mapping[str, Any] | None = None,
        output_encoding: str = "utf-8",
        cwd: str | None = None,
    ) -> SubprocessResult:
        with working_directory(cwd) as folder:
            process = self.sub_process = _start(command, env, folder)
            try:
                last_line = self._log_output(process, output_encoding)
                return SubprocessResult(process.wait(), last_line)
            except BaseException:
                self.send_sigterm()
                raise

    def _log_output(self, process: "subprocess.Popen[bytes]", encoding: str) -> str:
        assert process.stdout
        line = ""
        for raw in process.stdout:
            line = raw.decode(encoding, errors="backslashreplace").rstrip()
            self.log.info("%s", line)
        # Not closed on an interruption: a command that prints while it cleans up would be killed.
        process.stdout.close()
        return line

    def send_sigterm(self) -> None:
        """Ask the command, and all that it started, to stop."""
        # Once the command has been waited for, its id may belong to another process.
        if self.sub_process and self.sub_process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.sub_process.pid, signal.SIGTERM)


class RunsCommands:
    """Mixed into an operator, ahead of its base. Stopping the task stops its command."""

    @cached_property
    def subprocess_hook(self) -> SubprocessHook:
        return SubprocessHook()

    def on_kill(self) -> None:
        self.subprocess_hook.send_sigterm()


def _start(
    command: list[str], env: Mapping[str, Any] | None, folder: str
) -> "subprocess.Popen[bytes]":
    before = logs_program_output.set(True)
    try:
        # Without a preexec_fn, Python starts the child with vfork.
        return subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=None if env is None else _traceable(env),
            start_new_session=True,
        )
    finally:
        logs_program_output.reset(before)


def _traceable(env: Mapping[str, Any]) -> dict[str, str]:
    """Keep the mark by which the supervisor finds what a task has left running."""
    variables = {name: str(value) for name, value in env.items()}
    if token := os.environ.get(TOKEN_VARIABLE):
        variables[TOKEN_VARIABLE] = token
    return variables
