"""The Slack operators from when a token could be an argument."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from airflow.providers.slack.operators import slack, slack_webhook

from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowNotFoundException
from airflow_lite.sdk.masking import mask_secret


def _using_token(hook: Any, token: str | None) -> Any:
    """Hooks now read the token from their Connection only, so they are shown one that has it."""

    def get_connection(conn_id: str) -> Connection:
        connection = Connection(conn_id)
        with suppress(AirflowNotFoundException):
            connection = Connection.get(conn_id)
        connection.set_password(token)
        return connection

    if token:
        hook.get_connection = get_connection
    return hook


class SlackWebhookOperator(slack_webhook.SlackWebhookOperator):
    template_fields = (*slack_webhook.SlackWebhookOperator.template_fields, "webhook_token")

    def __init__(
        self,
        *,
        http_conn_id: str = "slack_default",
        webhook_token: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**{"slack_webhook_conn_id": http_conn_id} | kwargs)
        self.webhook_token = webhook_token

    @cached_property
    def hook(self) -> Any:
        return _using_token(super().hook, self.webhook_token)


class SlackAPIPostOperator(slack.SlackAPIPostOperator):
    def __init__(self, *, token: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        mask_secret(token)
        self.token = token

    @cached_property
    def hook(self) -> Any:
        return _using_token(super().hook, self.token)
