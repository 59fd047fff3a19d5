"""A warm, single-threaded process that does nothing but fork."""

import gc
import importlib
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from airflow_lite.runtime import logs
from airflow_lite.runtime.loader import Loader
from airflow_lite.runtime.preloading import first_unfit
from airflow_lite.runtime.purity import evaluate_if_static
from airflow_lite.sdk import execution
from airflow_lite.wire.channel import Channel
from airflow_lite.wire.messages import BecomeTemplate, Exited, Fork, Forked, Ready, Unfit

_BUSY_SECONDS = 0.02
_COMMON_IMPORTS = (
    "airflow.decorators",
    "airflow.operators.bash",
    "airflow.operators.empty",
    "airflow.operators.python",
)


def serve(channel: Channel, order: BecomeTemplate, loader: Loader) -> Channel:
    """Fork on request until the parent hangs up. Only the children return, with their channel."""
    _prepare(channel, order, loader)
    gc.collect()
    gc.freeze()  # Or a child's collections would write to, and so copy, every page.
    channel.send(Ready(loader.sources.read))
    child_ended, on_signal = os.pipe()
    os.set_blocking(on_signal, False)
    signal.set_wakeup_fd(on_signal, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    # A service manager signals everyone. The exits of the tasks still have to be reported.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    descriptor = _fork_on_request(channel, child_ended)
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    for inherited in (child_ended, on_signal, channel.socket.detach(), *channel.descriptors):
        os.close(inherited)
    os.setsid()
    if numpy_random := sys.modules.get("numpy.random"):  # Python reseeds only its own `random`.
        numpy_random.seed()
    return Channel(socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor))


def _prepare(channel: Channel, order: BecomeTemplate, loader: Loader) -> None:
    def give_up(cause: str) -> NoReturn:
        with suppress(Exception):
            channel.send(Unfit(cause))
        os._exit(0)

    if order.fileloc:
        fileloc = order.fileloc
        try:
            loader.static_dags = evaluate_if_static(lambda: loader.evaluate(fileloc), give_up)
            for dag in loader.static_dags.values():
                execution.precompile(dag)
        except BaseException as error:
            give_up(repr(error))
    if order.libraries:  # After the file, whose evaluation must not find them loaded.
        if library := first_unfit(order.libraries, loader):
            give_up(library)
        loader.imports.preloaded = order.libraries
    elif not order.fileloc:
        for name in _COMMON_IMPORTS:
            importlib.import_module(name)
        execution.warm_up()
    logs.settle()
    loader.imports.take_baseline()


def _fork_on_request(channel: Channel, child_ended: int) -> int:
    """Return, in a child, the descriptor of its socket."""
    numbers: dict[int, int] = {}
    while True:
        news: list[Forked | Exited] = []
        order: Fork | None
        while order := channel.take():
            descriptor = channel.descriptors.popleft()
            try:
                if not (pid := os.fork()):
                    return descriptor
                numbers[pid] = order.number
                news.append(Forked(order.number, pid))
            except OSError:
                news.append(Exited(order.number, None))
            os.close(descriptor)
        while numbers and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if (number := numbers.pop(ended[0], None)) is not None:
                news.append(Exited(number, os.waitstatus_to_exitcode(ended[1])))
        if news:
            channel.send(*news)
        # While busy, exits are reported with the next fork, which wakes the parent half as often.
        sources = [channel.socket.fileno()] + ([] if news else [child_ended])
        readable = select.select(sources, [], [], _BUSY_SECONDS if news else None)[0]
        if child_ended in readable:
            os.read(child_ended, 4096)
        if channel.socket.fileno() in readable:
            channel.fill()
