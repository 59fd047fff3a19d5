"""The Celery application that schedulers and workers share."""

import json
import logging
import ssl
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from celery import Celery

from airflow_lite.config.review import given_settings
from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError

TASK_NAME = "airflow_lite.launch"
"""Its one argument is a token. What to run is read from the database, never from a message."""

_SCHEMES = ("redis", "rediss", "redis+socket", "sentinel", "amqp", "amqps", "pyamqp")
_CONNECT_SECONDS = 2
"""Short, since the scheduler has to renew its lead meanwhile."""


def make_app(settings: Settings) -> Celery:
    if not settings.broker_url:
        raise UserError("Celery needs [celery] broker_url, such as redis://host:6379/0.")
    scheme = urlsplit(settings.broker_url).scheme
    if scheme not in _SCHEMES:
        raise UserError(
            "[celery] broker_url must be that of Redis (redis://host:6379/0) or RabbitMQ "
            "(amqp://user:password@host/)."
        )
    is_amqp = "amqp" in scheme
    timeouts = {"socket_connect_timeout": _CONNECT_SECONDS, "socket_keepalive": True}
    app = Celery("airflow_lite", set_as_current=False, fixups=[])
    app.conf.update(
        broker_url=settings.broker_url,
        broker_transport_options=({} if is_amqp else timeouts) | _transport_options(settings),
        broker_use_ssl=_tls(settings, is_amqp) if settings.broker_ssl_active else None,
        broker_connection_timeout=_CONNECT_SECONDS,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        accept_content=["json"],
        task_serializer="json",
        task_default_queue=settings.default_queue,
        task_ignore_result=True,
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    for name in ("celery.app.trace", "celery.worker.strategy"):  # Two lines for each message.
        logging.getLogger(name).setLevel(logging.WARNING)
    return app


def _transport_options(settings: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for section, key, text, _ in given_settings(settings.source):
        if section == "celery_broker_transport_options" and text:
            options[key] = text
            with suppress(ValueError):
                options[key] = json.loads(text)
    return options


def _tls(settings: Settings, is_amqp: bool) -> dict[str, Any]:
    options = {
        "keyfile": settings.broker_ssl_key or None,
        "certfile": settings.broker_ssl_cert or None,
        "ca_certs": settings.broker_ssl_cacert or None,
        "cert_reqs": ssl.CERT_REQUIRED,
    }
    return {name if is_amqp else f"ssl_{name}": value for name, value in options.items()}
