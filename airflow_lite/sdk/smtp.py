"""Hands a message to the mail server."""

import logging
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from email.utils import parseaddr
from typing import Self

from airflow_lite.config.settings import Settings, current_settings
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowException, AirflowNotFoundException

_IMPLICIT_TLS_PORT = 465

log = logging.getLogger("airflow.utils.email")


@dataclass
class MailServer:
    host: str
    port: int
    uses_ssl: bool
    uses_starttls: bool
    user: str | None
    password: str | None = field(repr=False)

    @classmethod
    def configured(cls, conn_id: str | None) -> Self:
        """The `[smtp]` settings, with the login of the Connection if it exists."""
        settings = current_settings()
        server = cls(
            settings.smtp_host,
            settings.smtp_port,
            settings.smtp_ssl,
            settings.smtp_starttls,
            settings.smtp_user,
            settings.smtp_password,
        )
        if conn_id:
            with suppress(AirflowNotFoundException):
                server._adopt(Connection.get_connection_from_secrets(conn_id), settings)
        return server

    def _adopt(self, connection: Connection, settings: Settings) -> None:
        if connection.login:
            self.user, self.password = connection.login, connection.password
        # Airflow 3 keeps the address in the Connection too. Airflow 2 reads only the settings.
        if connection.host and not Settings.smtp_host.given(settings.source):
            self.host, self.port = connection.host, connection.port or self.port
            self.uses_ssl |= self.port == _IMPLICIT_TLS_PORT
            if str(connection.extra_dejson.get("disable_tls")).lower() == "true":
                self.uses_starttls = False

    def send(self, sender: str, recipients: list[str], message: Message) -> None:
        bare = [parseaddr(address)[1] or address for address in recipients]
        try:
            with closing(self._reach()) as client:
                if self.uses_starttls and not self.uses_ssl:
                    client.starttls(context=_tls_context())
                if self.user and self.password:
                    client.login(self.user, self.password)
                refused = client.send_message(message, parseaddr(sender)[1], bare)
                with suppress(OSError):  # The message is accepted, however the farewell goes.
                    client.quit()
        except OSError as error:
            raise AirflowException(
                f"Email could not be sent through {self.host}:{self.port}: {error!r}. "
                "Check the [smtp] settings."
            ) from error
        if refused:
            log.warning("The mail server refused some recipients: %s", refused)

    def _reach(self) -> smtplib.SMTP:
        for _ in range(current_settings().smtp_retry_limit - 1):
            with suppress(smtplib.SMTPServerDisconnected):
                return self._connect()
        return self._connect()

    def _connect(self) -> smtplib.SMTP:
        timeout = current_settings().smtp_timeout
        if self.uses_ssl:
            return smtplib.SMTP_SSL(self.host, self.port, timeout=timeout, context=_tls_context())
        return smtplib.SMTP(self.host, self.port, timeout=timeout)


def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    if current_settings().email_ssl_context == "none":
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context
