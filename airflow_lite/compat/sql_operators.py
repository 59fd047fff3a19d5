"""The per-database operators that providers dropped for `SQLExecuteQueryOperator`."""

from importlib import import_module
from typing import Any

_Base: Any = import_module("airflow.providers.common.sql.operators.sql").SQLExecuteQueryOperator


def _with_hook_params(kwargs: dict[str, Any], **params: Any) -> dict[str, Any]:
    given = {name: value for name, value in params.items() if value}
    return kwargs | {"hook_params": given | (kwargs.get("hook_params") or {})}


class PostgresOperator(_Base):  # type: ignore[misc]
    def __init__(
        self,
        *,
        postgres_conn_id: str = "postgres_default",
        runtime_parameters: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        options = " ".join(f"-c {key}={value}" for key, value in (runtime_parameters or {}).items())
        super().__init__(
            **{"conn_id": postgres_conn_id} | _with_hook_params(kwargs, options=options)
        )


class MySqlOperator(_Base):  # type: ignore[misc]
    def __init__(self, *, mysql_conn_id: str = "mysql_default", **kwargs: Any) -> None:
        super().__init__(**{"conn_id": mysql_conn_id} | kwargs)


class MsSqlOperator(_Base):  # type: ignore[misc]
    def __init__(self, *, mssql_conn_id: str = "mssql_default", **kwargs: Any) -> None:
        super().__init__(**{"conn_id": mssql_conn_id} | kwargs)


class OracleOperator(_Base):  # type: ignore[misc]
    def __init__(self, *, oracle_conn_id: str = "oracle_default", **kwargs: Any) -> None:
        super().__init__(**{"conn_id": oracle_conn_id} | kwargs)


class JdbcOperator(_Base):  # type: ignore[misc]
    def __init__(self, *, jdbc_conn_id: str = "jdbc_default", **kwargs: Any) -> None:
        super().__init__(**{"conn_id": jdbc_conn_id} | kwargs)


class SqliteOperator(_Base):  # type: ignore[misc]
    def __init__(self, *, sqlite_conn_id: str = "sqlite_default", **kwargs: Any) -> None:
        super().__init__(**{"conn_id": sqlite_conn_id} | kwargs)


class SnowflakeOperator(_Base):  # type: ignore[misc]
    def __init__(
        self,
        *,
        snowflake_conn_id: str = "snowflake_default",
        warehouse: str | None = None,
        database: str | None = None,
        role: str | None = None,
        schema: str | None = None,
        authenticator: str | None = None,
        session_parameters: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        arguments = _with_hook_params(
            kwargs,
            warehouse=warehouse,
            database=database,
            role=role,
            schema=schema,
            authenticator=authenticator,
            session_parameters=session_parameters,
        )
        super().__init__(**{"conn_id": snowflake_conn_id} | arguments)
