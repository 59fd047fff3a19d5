"""Runs a command line, and turns whatever a user can fix into one line and an exit code."""

import io
import os
import signal
import sys

import click

from airflow_lite import __version__
from airflow_lite.cli import legacy
from airflow_lite.cli.commands import COMMANDS
from airflow_lite.cli.groups import LazyGroup
from airflow_lite.core.errors import UserError

root = LazyGroup(
    "airflow-lite",
    COMMANDS,
    help="Run Airflow 1.10, 2 and 3 DAG files unchanged.",
    epilog="Airflow 1.10's spellings, such as list_dags and trigger_dag, work too.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, message="airflow-lite %(version)s")(root)


def run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding == "ascii":
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # As click.echo does.
    try:
        code = root.main(legacy.translate(arguments), _program(), standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.UsageError as error:
        hint = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        return _fail(error.format_message() + hint, error.exit_code)
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        return _fail("Interrupted.", 128 + signal.SIGINT)
    except BrokenPipeError:  # Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if (cause := _cause(error)) is None:
            raise
        return _fail(cause, 1)
    return code or 0


def _program() -> str:
    return "airflow" if os.path.basename(sys.argv[0]) == "airflow" else "airflow-lite"


def _cause(error: Exception) -> str | None:
    """Return None for a fault of ours, which keeps its traceback."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, OverflowError):
        return f"A date or a number is too far out: {error}."
    if isinstance(error, UnicodeEncodeError) and error.encoding == "utf-8":
        return "An argument is not UTF-8 text. Check the encoding of your terminal or script."
    from sqlalchemy.exc import DBAPIError

    from airflow_lite.sdk.exceptions import AirflowException
    from airflow_lite.store.database import cause_of

    if isinstance(error, AirflowException):
        return str(error)
    if isinstance(error, DBAPIError):
        return f"The database ([database] sql_alchemy_conn) cannot be used: {cause_of(error)}"
    return None


def _fail(message: str, code: int) -> int:
    click.echo("Error: " + " ".join(line.strip() for line in message.splitlines()), err=True)
    return code
