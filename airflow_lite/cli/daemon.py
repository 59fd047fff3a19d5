"""The options that every service has: -D, --pid, --stdout, --stderr and --log-file."""

import fcntl
import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from airflow_lite.cli.deployment import checked_settings, log_to_stderr, open_store
from airflow_lite.core.errors import UserError

Command = Callable[..., Any]
_FILE = click.Path(dir_okay=False, path_type=Path)
_OPTIONS = (
    click.option("-D", "--daemon", is_flag=True, help="Detach and run in the background."),
    click.option("--pid", type=_FILE, help="Write the process id to this file."),
    click.option("--stdout", type=_FILE, help="Append standard output to this file."),
    click.option("--stderr", type=_FILE, help="Append standard error to this file."),
    click.option("-l", "--log-file", type=_FILE, help="Append the log to this file."),
)
_SUFFIXES = {"pid": "pid", "stdout": "out", "stderr": "err", "log_file": "log"}


def service(name: str) -> Callable[[Command], Command]:
    """Give a command the options, and set up its logging.

    With -D, the files default to `airflow-NAME.pid`, `.out`, `.err` and `.log` in the home.
    """

    def decorate(serve: Command) -> Command:
        @functools.wraps(serve)
        def run(daemon: bool, **arguments: Any) -> Any:
            files = {option: arguments.pop(option) for option in _SUFFIXES}
            if daemon:
                for option, suffix in _SUFFIXES.items():
                    default = checked_settings().home / f"airflow-{name}.{suffix}"
                    files[option] = files[option] or default
            with _running(name, daemon, **files):
                return serve(**arguments)

        return functools.reduce(lambda command, add: add(command), reversed(_OPTIONS), run)

    return decorate


@contextmanager
def _running(
    name: str,
    daemon: bool,
    pid: Path | None,
    stdout: Path | None,
    stderr: Path | None,
    log_file: Path | None,
) -> Iterator[None]:
    with ExitStack() as stack:
        log_to_stderr(log_file)
        report_started = _detach() if daemon else None
        if pid:
            stack.enter_context(_pid_file(pid, name))
        for path, stream in ((stdout, sys.stdout), (stderr, sys.stderr)):
            if path:
                _redirect(stream.fileno(), path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        if report_started:
            _redirect(0, os.devnull, os.O_RDONLY)
            report_started()
        yield


def _detach() -> Callable[[], None]:
    """Return in a child. The parent exits once that has called the result, or has failed."""
    open_store().close()  # A database that cannot be used is reported while someone is watching.
    reader, writer = os.pipe()
    if os.fork():
        os.close(writer)
        os._exit(0 if os.read(reader, 1) else 1)
    os.close(reader)
    os.setsid()

    def report_started() -> None:
        os.write(writer, b".")
        os.close(writer)

    return report_started


@contextmanager
def _pid_file(path: Path, name: str) -> Iterator[None]:
    """The lock, which children do not inherit, tells a live process's file from a stale one."""
    owner = os.getpid()
    with path.open("a+") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            file.seek(0)
            running = file.read().strip()
            raise UserError(f"The {name} is running already, as {running} ({path}).") from None
        file.truncate(0)
        print(owner, file=file, flush=True)
        try:
            yield
        finally:
            if os.getpid() == owner:  # A forked worker may leave through here too.
                path.unlink(missing_ok=True)


def _redirect(descriptor: int, path: Path | str, flags: int) -> None:
    opened = os.open(path, flags, 0o600)
    os.dup2(opened, descriptor)
    os.close(opened)
