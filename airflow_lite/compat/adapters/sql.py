"""The per-database operators that providers dropped for `SQLExecuteQueryOperator`."""

import re
from functools import cached_property
from typing import Any

from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator

from airflow_lite.sdk.default_args import defaults_for

_CONN_ID = property(
    lambda operator: operator.conn_id,
    lambda operator, conn_id: setattr(operator, "conn_id", conn_id),
    doc="Subclasses that have their own `execute` use the connection's id under its old name.",
)


def _arguments(conn_id: str, kwargs: dict[str, Any], **hook_params: Any) -> dict[str, Any]:
    given = {name: value for name, value in hook_params.items() if value}
    own = kwargs.get("hook_params", defaults_for(kwargs).get("hook_params"))
    return {"conn_id": conn_id, **kwargs, "hook_params": given | (own or {})}


class _DatabaseOperator(SQLExecuteQueryOperator):
    @cached_property
    def hook(self) -> Any:
        """Subclasses use it, and may set it."""
        return self.get_db_hook()


class PostgresOperator(_DatabaseOperator):
    postgres_conn_id = _CONN_ID

    def __init__(
        self,
        *,
        postgres_conn_id: str = "postgres_default",
        runtime_parameters: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        settings = (f"{name}={value}" for name, value in (runtime_parameters or {}).items())
        # The server splits its options at each space that has no backslash before it.
        options = " ".join("-c " + re.sub(r"[\\\s]", r"\\\g<0>", setting) for setting in settings)
        super().__init__(**_arguments(postgres_conn_id, kwargs, options=options))


class MySqlOperator(_DatabaseOperator):
    mysql_conn_id = _CONN_ID

    def __init__(self, *, mysql_conn_id: str = "mysql_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(mysql_conn_id, kwargs))


class MsSqlOperator(_DatabaseOperator):
    mssql_conn_id = _CONN_ID

    def __init__(self, *, mssql_conn_id: str = "mssql_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(mssql_conn_id, kwargs))


class OracleOperator(_DatabaseOperator):
    oracle_conn_id = _CONN_ID

    def __init__(self, *, oracle_conn_id: str = "oracle_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(oracle_conn_id, kwargs))


class JdbcOperator(_DatabaseOperator):
    jdbc_conn_id = _CONN_ID

    def __init__(self, *, jdbc_conn_id: str = "jdbc_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(jdbc_conn_id, kwargs))


class SqliteOperator(_DatabaseOperator):
    sqlite_conn_id = _CONN_ID

    def __init__(self, *, sqlite_conn_id: str = "sqlite_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(sqlite_conn_id, kwargs))


class TrinoOperator(_DatabaseOperator):
    trino_conn_id = _CONN_ID

    def __init__(self, *, trino_conn_id: str = "trino_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(trino_conn_id, kwargs))


class VerticaOperator(_DatabaseOperator):
    vertica_conn_id = _CONN_ID

    def __init__(self, *, vertica_conn_id: str = "vertica_default", **kwargs: Any) -> None:
        super().__init__(**_arguments(vertica_conn_id, kwargs))


class RedshiftSQLOperator(_DatabaseOperator):
    redshift_conn_id = _CONN_ID

    def __init__(
        self, *, redshift_conn_id: str = "redshift_default", autocommit: bool = True, **kwargs: Any
    ) -> None:
        super().__init__(autocommit=autocommit, **_arguments(redshift_conn_id, kwargs))


class SnowflakeOperator(_DatabaseOperator):
    snowflake_conn_id = _CONN_ID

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
        arguments = _arguments(
            snowflake_conn_id,
            kwargs,
            warehouse=warehouse,
            database=database,
            role=role,
            schema=schema,
            authenticator=authenticator,
            session_parameters=session_parameters,
        )
        super().__init__(**arguments)
