"""A Celery worker whose one task hands a token to this machine's supervisor.

A message is acknowledged once it is handed over, and a worker with no free slot stops consuming.
So no message is held back from an idle worker, and none is outstanding while a long task runs,
which Redis would deliver again and RabbitMQ would answer by closing the channel.
"""

import logging
import math
import re
import warnings
from typing import Any

from celery import bootsteps, signals
from celery.exceptions import CPendingDeprecationWarning

from airflow_lite.executors.celery.app import TASK_NAME, make_app
from airflow_lite.processes.loop import Loop
from airflow_lite.store.database import Store
from airflow_lite.wire.messages import Load, Offer
from airflow_lite.worker.process import SupervisorProcess

log = logging.getLogger(__name__)

_TOKEN = re.compile("[0-9a-f]{32}")


def serve(store: Store, offer: Offer, node_name: str | None = None) -> int:
    """Work until SIGTERM, wait for the running tasks, and return the exit code."""
    app = make_app(store.settings)
    slots = _Slots(store, offer)

    class Attach(bootsteps.StartStopStep):
        requires = ("celery.worker.consumer.tasks:Tasks",)

        def start(self, consumer: Any) -> None:
            slots.attach(consumer)

    def launch(token: object) -> None:
        slots.fill(token)

    signals.setup_logging.connect(lambda **_: None, weak=False)  # So that ours stays as it is.
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)
    app.task(name=TASK_NAME, shared=False)(launch)
    app.steps["consumer"].add(Attach)
    worker = app.Worker(
        hostname=node_name,
        queues=list(offer.queues),
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
    )
    log.info("Running up to %d tasks from %s.", offer.concurrency, ", ".join(offer.queues))
    try:
        worker.start()
    finally:
        log.info("Taking no more tasks, and waiting for those that are running.")
        slots.supervisor.dismiss(math.inf)
    return int(worker.exitcode or 0)


class _Slots:
    def __init__(self, store: Store, offer: Offer) -> None:
        self._concurrency, self._loop = offer.concurrency, Loop()
        self.supervisor = SupervisorProcess(store, self._loop, None, parses=False, offer=offer)
        self.supervisor.on_message = self._on_load
        self._load = Load()
        self._on_their_way: list[str] = []
        self._consumer: Any = None
        self._timer: Any = None
        self._is_consuming = True

    def attach(self, consumer: Any) -> None:
        """Join Celery's event loop, as is needed again after each lost connection."""
        self._consumer, self._is_consuming = consumer, True
        consumer.hub.add_reader(self._loop.fileno(), self._turn)
        if self._timer:
            self._timer.cancel()
        self._timer = consumer.hub.call_repeatedly(1, self._tend)

    def fill(self, token: object) -> None:
        if not (isinstance(token, str) and _TOKEN.fullmatch(token)):
            log.error("A message that holds no token is ignored.")
            return
        self.supervisor.submit([token])
        self._on_their_way.append(token)
        self._regulate()

    def _turn(self) -> None:
        self._loop.turn(0)
        self._regulate()

    def _tend(self) -> None:
        if self.supervisor.restart_if_dead():
            self._load = Load(busy=self._load.busy)  # It adopts those tasks.
            self.supervisor.submit(self._on_their_way)

    def _on_load(self, load: Load) -> None:
        del self._on_their_way[: load.received - self._load.received]
        self._load = load

    def _regulate(self) -> None:
        has_room = self._load.busy + len(self._on_their_way) < self._concurrency
        if has_room != self._is_consuming:
            self._is_consuming = has_room
            queues = self._consumer.task_consumer
            queues.consume() if has_room else queues.cancel()
