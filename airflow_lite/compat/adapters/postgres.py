"""The PostgreSQL hook of Airflow 1.10."""

from typing import Any

from airflow.providers.postgres.hooks import postgres


class PostgresHook(postgres.PostgresHook):
    def __init__(self, *args: Any, schema: str | None = None, **kwargs: Any) -> None:
        """`schema` named the database. Today's hook ignores it."""
        super().__init__(*args, **{"database": schema} | kwargs)
