"""`standalone`."""

import signal
import subprocess
import sys
import time
from contextlib import suppress

import click

from airflow_lite.cli.deployment import checked_settings
from airflow_lite.cli.setting_options import hostname_option, port_option
from airflow_lite.core.errors import UserError
from airflow_lite.store.database import Store

_SERVICES = ("scheduler", "webserver")
_STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_POLL_SECONDS = 0.2
_PATIENCE_SECONDS = 20


@click.command()
@port_option
@hostname_option
def standalone() -> None:
    """Set up the database, then run the scheduler and the webserver until SIGTERM or Ctrl-C."""
    Store(checked_settings()).migrate()
    stop_requests: list[int] = []
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda received, _: stop_requests.append(received))
    children: dict[str, subprocess.Popen[bytes]] = {}
    try:
        for name in _SERVICES:
            # They stay in our process group, so whatever ends the group ends them too.
            children[name] = subprocess.Popen(
                [sys.executable, "-P", "-m", "airflow_lite.cli", name]
            )
        while not stop_requests:
            time.sleep(_POLL_SECONDS)
            for name, child in children.items():
                if (code := child.poll()) is not None and not stop_requests:
                    how = f"signal {-code}" if code < 0 else f"exit code {code}"
                    raise UserError(f"The {name} has ended with {how}, so standalone stops too.")
    finally:
        _stop(list(children.values()))


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(_PATIENCE_SECONDS)
        child.kill()
