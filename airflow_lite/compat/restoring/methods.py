"""The methods and the behaviour that providers' classes have lost."""

from typing import Any
from urllib.parse import quote, quote_plus

from airflow_lite.compat.restoring import slack


class _DataFrames:
    def get_pandas_df(self: Any, sql: Any, parameters: Any = None, **kwargs: Any) -> Any:
        return self.get_df(sql, parameters, **kwargs)

    def get_pandas_df_by_chunks(self: Any, sql: Any, parameters: Any = None, **kwargs: Any) -> Any:
        return self.get_df_by_chunks(sql, parameters, **kwargs)


class _MySqlUri:
    def get_uri(self: Any) -> str:
        """The provider writes a password's spaces as plus signs, which SQLAlchemy reads as such."""
        uri: str = super().get_uri()  # type: ignore[misc]
        password = self.connection.password or ""
        return uri.replace(f":{quote_plus(password)}@", f":{quote(password, safe='')}@", 1)


OLD_METHODS = {"common.sql.hooks.sql:DbApiHook": _DataFrames}
"""The class gets those of the methods that it lacks."""

LAYERS = {
    "mysql.hooks.mysql:MySqlHook": _MySqlUri,
    "slack.hooks.slack:SlackHook": slack.ApiHook,
    "slack.hooks.slack_webhook:SlackWebhookHook": slack.WebhookHook,
    "slack.operators.slack:SlackAPIFileOperator,SlackAPIPostOperator": slack.ApiOperator,
    "slack.operators.slack_webhook:SlackWebhookOperator": slack.WebhookOperator,
}
"""The class gives way to a subclass that has the layer on top."""


def add_missing(owner: type, source: type) -> None:
    for name, method in vars(source).items():
        if not name.startswith("_") and not hasattr(owner, name):
            setattr(owner, name, method)


def beneath(layer: type, base: Any) -> type:
    members = {"__module__": base.__module__, "__doc__": base.__doc__}
    if fields := getattr(layer, "more_template_fields", ()):
        members["template_fields"] = (*base.template_fields, *fields)
    return type(base.__name__, (layer, base), members)
