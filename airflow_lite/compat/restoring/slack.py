"""Layers over Slack's hooks and operators, from when a token could be an argument."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowNotFoundException
from airflow_lite.sdk.masking import mask_secret

if TYPE_CHECKING:
    from typing import Any as _Layer
else:
    _Layer = object

_MESSAGE = ("attachments", "blocks", "channel", "icon_emoji", "icon_url", "link_names", "username")


def _using_token(hook: Any, token: str | None) -> Any:
    """Hooks now read the token from their Connection only, so they are shown one that has it."""

    def get_connection(conn_id: str) -> Connection:
        connection = Connection(conn_id)
        with suppress(AirflowNotFoundException):
            connection = Connection.get(conn_id)
        connection.set_password(token)
        return connection

    if token:
        mask_secret(token)
        hook.get_connection = get_connection
    return hook


class ApiHook(_Layer):  # type: ignore[misc]
    def __init__(self, token: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        _using_token(self, token)


class WebhookHook(_Layer):  # type: ignore[misc]
    def __init__(
        self,
        http_conn_id: str | None = None,
        webhook_token: str | None = None,
        message: str = "",
        **kwargs: Any,
    ) -> None:
        parts = {name: kwargs.pop(name, None) for name in _MESSAGE}
        self._message = {"text": message} | {name: part for name, part in parts.items() if part}
        super().__init__(**{"slack_webhook_conn_id": http_conn_id or "slack_default"} | kwargs)
        _using_token(self, webhook_token)

    def execute(self) -> None:
        """Send the message that the hook was made with."""
        self.send_dict(self._message)


class ApiOperator(_Layer):  # type: ignore[misc]
    def __init__(
        self, *, token: str | None = None, slack_conn_id: str | None = None, **kwargs: Any
    ) -> None:
        super().__init__(slack_conn_id=slack_conn_id or "slack_api_default", **kwargs)
        mask_secret(token)
        # Beside a Connection, a `token` in default_args is some other service's.
        self.token = None if slack_conn_id else token

    @cached_property
    def hook(self) -> Any:
        return _using_token(super().hook, self.token)


class WebhookOperator(_Layer):  # type: ignore[misc]
    more_template_fields = ("webhook_token",)

    def __init__(
        self,
        *,
        slack_webhook_conn_id: str | None = None,
        http_conn_id: str | None = None,
        webhook_token: str | None = None,
        link_names: bool = False,
        **kwargs: Any,
    ) -> None:
        conn_id = slack_webhook_conn_id or http_conn_id or "slack_default"
        super().__init__(slack_webhook_conn_id=conn_id, **kwargs)
        self.webhook_token, self.link_names = webhook_token, link_names

    @cached_property
    def hook(self) -> Any:
        return _using_token(super().hook, self.webhook_token)

    def execute(self, context: Any) -> None:
        if self.link_names:  # Today's operator has no way to pass it on.
            parts = {name: part for name in _MESSAGE if (part := getattr(self, name))}
            self.hook.send_dict({"text": self.message, **parts})
        else:
            super().execute(context)
