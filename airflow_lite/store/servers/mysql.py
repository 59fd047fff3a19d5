"""MySQL and MariaDB, through PyMySQL. Nothing depends on how the server is configured."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import URL, Connection, event, text
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.mysql.base import MySQLDDLCompiler, MySQLTypeCompiler
from sqlalchemy.dialects.mysql.pymysql import MySQLDialect_pymysql
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DataError, OperationalError

from airflow_lite.store.servers.base import FROZEN_SECONDS, IDLE_TRANSACTION_SECONDS, Server

_STATEMENT_OVERHEAD = 64 * 1024
_LASTING_ERRORS = {1054, 1118, 1153, 1242, 1267, 1292, 1364, 1525, 1690}
"""A statement or its values are at fault: an unknown column, a row too large, a bad date."""
_FIND_FROZEN = text(f"""
    SELECT id FROM information_schema.processlist
    WHERE id = IS_USED_LOCK(:name) AND command = 'Sleep' AND time >= {FROZEN_SECONDS}
""")


class MySQL(Server):
    default_port = 3306

    def __init__(self, url: URL) -> None:
        registry.register("mysql.airflow_lite", __name__, Dialect.__name__)
        url = url.set(drivername="mysql+airflow_lite").update_query_dict({"charset": "utf8mb4"})
        super().__init__(url, {})
        event.listen(self.engine, "handle_error", _tell_from_outage)

    def now(self, db: Connection) -> datetime:
        moment: datetime = db.execute(text("SELECT UTC_TIMESTAMP(6)")).scalar_one()
        return moment.replace(tzinfo=UTC)

    def lock_schema(self, db: Connection) -> None:
        db.execute(text("SELECT GET_LOCK(MD5(CONCAT('airflow_lite_schema', DATABASE())), 3600)"))

    def sign_session(self, db: Connection, name: str) -> None:
        db.execute(text("SELECT GET_LOCK(:name, 0)"), {"name": name})

    def end_frozen_sessions(self, db: Connection, leader_name: str) -> None:
        if session := db.scalar(_FIND_FROZEN, {"name": leader_name}):
            with suppress(OperationalError):  # Another standby was quicker.
                db.exec_driver_sql(f"KILL {session:d}")

    def _prepare(self, cursor: Any) -> None:
        cursor.execute("SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES'")
        if not self._may_idle:
            cursor.execute(f"SET wait_timeout = {IDLE_TRANSACTION_SECONDS}")
        cursor.execute("SELECT @@max_allowed_packet")
        # Escaping can double a value's size.
        self.largest_value = (cursor.fetchone()[0] - _STATEMENT_OVERHEAD) // 2
        self.size_advice = (
            f"with its present max_allowed_packet, the database takes {self.largest_value} bytes. "
            "Raise that, or pass on the path of a file."
        )


def _tell_from_outage(context: ExceptionContext) -> Exception | None:
    """PyMySQL calls every error that it does not know operational, and those are tried again."""
    cause = context.original_exception
    if (
        isinstance(context.sqlalchemy_exception, OperationalError)
        and cause.args[0] in _LASTING_ERRORS
    ):
        return DataError(context.statement, None, cause)
    return None


class _Types(MySQLTypeCompiler):
    """MySQL's own DATETIME drops microseconds, and its TEXT ends at 64 KiB."""

    def visit_datetime(self, type_: Any, **_: Any) -> str:
        return "DATETIME(6)"

    def visit_text(self, type_: Any, **_: Any) -> str:
        return "LONGTEXT"


class _Tables(MySQLDDLCompiler):
    def post_create_table(self, table: Any) -> str:
        """Ids that differ in case, in accents or in trailing spaces are different ids."""
        collation = "utf8mb4_nopad_bin" if self.dialect.is_mariadb else "utf8mb4_0900_bin"
        return f" ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COLLATE={collation}"


class Dialect(MySQLDialect_pymysql):
    """Makes the plain types of the tables and migrations mean here what they mean elsewhere."""

    supports_statement_cache = True
    type_compiler_cls = _Types
    ddl_compiler = _Tables
