"""The base class of hooks, which talk to outside systems."""

from typing import Any

from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.logging_mixin import LoggingMixin


class BaseHook(LoggingMixin):
    def __init__(self, logger_name: str | None = None, source: Any = None) -> None:
        """Airflow 1.10 required `source`, and did nothing with it."""
        super().__init__()
        self._logger_name = logger_name

    @classmethod
    def get_connection(cls, conn_id: str) -> Connection:
        return Connection.get_connection_from_secrets(conn_id)

    @classmethod
    async def aget_connection(cls, conn_id: str) -> Connection:
        connection: Connection = await Connection.async_get(conn_id)
        return connection

    @classmethod
    def get_connections(cls, conn_id: str) -> list[Connection]:
        return [cls.get_connection(conn_id)]

    @classmethod
    def get_hook(cls, conn_id: str, hook_params: dict[str, Any] | None = None) -> Any:
        return cls.get_connection(conn_id).get_hook(hook_params=hook_params)

    @classmethod
    async def aget_hook(cls, conn_id: str, hook_params: dict[str, Any] | None = None) -> Any:
        return (await cls.aget_connection(conn_id)).get_hook(hook_params=hook_params)

    def get_conn(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define get_conn.")

    @classmethod
    def get_connection_form_widgets(cls) -> dict[str, Any]:
        return {}

    @classmethod
    def get_ui_field_behaviour(cls) -> dict[str, Any]:
        return {}
