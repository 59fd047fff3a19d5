"""Sends email, by SMTP or through the function that `[email] email_backend` names."""

import logging
import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from airflow_lite.config.settings import current_settings
from airflow_lite.sdk.exceptions import AirflowConfigException
from airflow_lite.sdk.module_loading import import_string

if TYPE_CHECKING:
    from email.message import Message
    from email.mime.multipart import MIMEMultipart

Addresses = str | Iterable[str]

log = logging.getLogger("airflow.utils.email")


def send_email(
    to: Addresses,
    subject: str,
    html_content: str,
    files: list[str] | None = None,
    dryrun: bool = False,
    cc: Addresses | None = None,
    bcc: Addresses | None = None,
    mime_subtype: str = "mixed",
    mime_charset: str = "utf-8",
    conn_id: str | None = None,
    custom_headers: dict[str, Any] | None = None,
    **kwargs: Any,
) -> Any:
    settings = current_settings()
    return _backend(settings.email_backend)(
        ", ".join(get_email_address_list(to)),
        subject,
        html_content,
        files=files,
        dryrun=dryrun,
        cc=cc,
        bcc=bcc,
        mime_subtype=mime_subtype,
        mime_charset=mime_charset,
        conn_id=conn_id or settings.email_conn_id,
        custom_headers=custom_headers,
        **{"from_email": settings.from_email, **kwargs},
    )


def _backend(path: str | None) -> Any:
    try:
        return import_string(path) if path else send_email_smtp
    except ImportError as error:
        message = f"The setting [email] email_backend = {path} cannot be imported: {error}"
        raise AirflowConfigException(message) from error


def send_email_smtp(
    to: Addresses,
    subject: str,
    html_content: str,
    files: list[str] | None = None,
    dryrun: bool = False,
    cc: Addresses | None = None,
    bcc: Addresses | None = None,
    mime_subtype: str = "mixed",
    mime_charset: str = "utf-8",
    conn_id: str = "smtp_default",
    from_email: str | None = None,
    custom_headers: dict[str, Any] | None = None,
    **kwargs: Any,
) -> None:
    sender = from_email or current_settings().from_email
    message, recipients = build_mime_message(
        sender,
        to,
        subject,
        html_content,
        files,
        cc,
        bcc,
        mime_subtype,
        mime_charset,
        custom_headers,
    )
    send_mime_email(sender, recipients, message, conn_id, dryrun)


def build_mime_message(
    mail_from: str | None,
    to: Addresses,
    subject: str,
    html_content: str,
    files: list[str] | None = None,
    cc: Addresses | None = None,
    bcc: Addresses | None = None,
    mime_subtype: str = "mixed",
    mime_charset: str = "utf-8",
    custom_headers: dict[str, Any] | None = None,
) -> "tuple[MIMEMultipart, list[str]]":
    """Return the message, and everyone who is to get it."""
    from email.mime.multipart import MIMEMultipart
    from email.mime.text import MIMEText
    from email.policy import default
    from email.utils import formatdate, make_msgid

    direct, copied, hidden = (get_email_address_list(group or ()) for group in (to, cc, bcc))
    headers = {
        "Subject": subject,
        "From": mail_from,
        "To": ", ".join(direct),
        "Cc": ", ".join(copied),
        "Date": formatdate(localtime=True),
        "Message-ID": make_msgid(domain=os.uname().nodename),
    }
    message = MIMEMultipart(mime_subtype, policy=default)
    for name, value in {**headers, **(custom_headers or {})}.items():
        del message[name]
        if value:
            # A line break in a rendered value would otherwise start a header of its own.
            message[name] = " ".join(str(value).splitlines()).strip()
    body = html_content.encode(mime_charset, "xmlcharrefreplace").decode(mime_charset)
    message.attach(MIMEText(body, "html", mime_charset))
    for path in [files] if isinstance(files, str | os.PathLike) else files or ():
        message.attach(_attachment(path))
    return message, direct + copied + hidden


def _attachment(path: "str | os.PathLike[str]") -> "Message":
    from email.mime.application import MIMEApplication

    name = os.path.basename(path)
    with open(path, "rb") as file:
        part = MIMEApplication(file.read(), name=name)
    part.add_header("Content-Disposition", "attachment", filename=name)
    part["Content-ID"] = f"<{quote(name)}>"  # The body can show an image as `cid:<its name>`.
    return part


def send_mime_email(
    e_from: str,
    e_to: str | list[str],
    mime_msg: "Message",
    conn_id: str = "smtp_default",
    dryrun: bool = False,
) -> None:
    from airflow_lite.sdk.smtp import MailServer  # smtplib and ssl are slow to import.

    if not dryrun:
        recipients = get_email_address_list(e_to)
        MailServer.configured(conn_id).send(e_from, recipients, mime_msg)
        log.info("Sent an email to %s", ", ".join(recipients))


def get_email_address_list(addresses: Addresses) -> list[str]:
    """Split text at the commas and semicolons that are outside quotes."""
    if isinstance(addresses, str):
        parts = re.findall(r'(?:"[^"]*"|[^,;])+', addresses)
        return [part.strip() for part in parts if part.strip()]
    given = list(addresses) if isinstance(addresses, Iterable) else [addresses]
    if not all(isinstance(item, str) for item in given):
        raise TypeError(f"Email addresses must be a string or a list of strings: {addresses!r}")
    return [address for item in given for address in get_email_address_list(item)]
