"""The life of every child process: wait for an assignment, do it, exit."""

import os
import socket
import sys
import traceback
from typing import NoReturn

from airflow_lite.config.settings import current_settings
from airflow_lite.core.launch import Callback, Launch
from airflow_lite.runtime import logs, template
from airflow_lite.runtime.link import Link
from airflow_lite.runtime.loader import Loader
from airflow_lite.runtime.parse import serve_parses
from airflow_lite.runtime.task import run_due_callback, run_task
from airflow_lite.wire.channel import Channel, Closed
from airflow_lite.wire.messages import BecomeTemplate, Parse


def start(descriptor: int) -> NoReturn:
    os.set_inheritable(descriptor, False)
    status = 1
    try:
        _work(Channel(socket.socket(fileno=descriptor)))
        status = 0
    except Closed:
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        # Tearing the interpreter down would touch, and so copy, every page of the template.
        sys.stdout.flush()
        os._exit(status)


def _work(channel: Channel) -> None:
    assignment = channel.receive()
    settings = current_settings()  # Only now has the parent checked them, and made the home.
    logs.log_to_terminal(settings)
    loader = Loader(settings)
    while isinstance(assignment, BecomeTemplate):
        template.serve(channel, assignment, loader)  # Returns in each forked child.
        assignment = channel.receive()
    link = Link(channel)
    match assignment:
        case Launch():
            run_task(assignment, link, loader, journal=channel.descriptors.popleft())
        case Callback():
            run_due_callback(assignment, link, loader, journal=channel.descriptors.popleft())
        case Parse():
            serve_parses(assignment, link, loader)
