"""A warm, single-threaded process that does nothing but fork."""

import gc
import os
import select
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from airflow_lite.runtime import logs, working_set
from airflow_lite.runtime.loader import Loader
from airflow_lite.runtime.preloading import first_unfit
from airflow_lite.runtime.purity import evaluate_if_static
from airflow_lite.runtime.rehearsal import precompile, rehearse
from airflow_lite.sdk.signals import DEFAULT, IGNORE, set_handler
from airflow_lite.wire.channel import Channel
from airflow_lite.wire.messages import BecomeTemplate, Exited, Fork, Forked, Ready, Unfit

_REAP_MILLISECONDS = 400
"""An exit status matters only if the child has died without a word, so no exit wakes us."""


def serve(channel: Channel, order: BecomeTemplate, loader: Loader) -> None:
    """Fork on request until the parent hangs up. Only the children return, each on its own line."""
    _prepare(channel, order, loader)
    gc.collect()
    gc.freeze()  # Or a child's collections would write to, and so copy, every page.
    channel.send(Ready(loader.sources.read))
    # A service manager signals everyone. The exits of the tasks still have to be reported.
    set_handler(signal.SIGTERM, IGNORE)
    fork = _fork_on_request(channel)
    set_handler(signal.SIGTERM, DEFAULT)
    os.setsid()
    if numpy_random := sys.modules.get("numpy.random"):  # Python reseeds only its own `random`.
        numpy_random.seed()
    if fork.warms_up:
        working_set.touch()


def _prepare(channel: Channel, order: BecomeTemplate, loader: Loader) -> None:
    def give_up(cause: str) -> NoReturn:
        with suppress(Exception):
            channel.send(Unfit(cause))
        os._exit(0)

    if order.fileloc:
        fileloc = order.fileloc
        try:
            with loader.time_limit():
                loader.static_dags = evaluate_if_static(lambda: loader.evaluate(fileloc), give_up)
            for dag in loader.static_dags.values():
                precompile(dag)
        except BaseException as error:
            give_up(repr(error))
    if order.libraries:  # After the file, whose evaluation must not find them loaded.
        if library := first_unfit(order.libraries, loader):
            give_up(library)
        loader.imports.preloaded = order.libraries
    elif not order.fileloc:
        rehearse(loader, with_tries=order.serves_tries)
    logs.settle()
    loader.imports.take_baseline()
    loader.imports.watch(only_providers=True)


def _fork_on_request(channel: Channel) -> Fork:
    """Return, in a child, the order that it was made for."""
    numbers: dict[int, int] = {}
    orders = select.poll()  # `select` takes no descriptor above 1023, and a busy parent has those.
    orders.register(channel.socket, select.POLLIN)
    while True:
        news: list[Forked | Exited] = []
        while (message := channel.take()) is not None:
            order: Fork = message
            for number in order.numbers:
                descriptor = channel.descriptors.popleft()
                try:
                    if not (pid := os.fork()):
                        channel.switch_to(descriptor)
                        return order
                    numbers[pid] = number
                    news.append(Forked(number, pid))
                except OSError:
                    news.append(Exited(number, None))
                os.close(descriptor)
        while numbers and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] in numbers:
                news.append(Exited(numbers.pop(ended[0]), os.waitstatus_to_exitcode(ended[1])))
        if news:
            channel.send(*news)
        if orders.poll(_REAP_MILLISECONDS):
            channel.fill()
