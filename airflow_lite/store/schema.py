"""Makes and upgrades the schema, and refuses a database that is not ours."""

from pathlib import Path

from sqlalchemy import Connection, Engine, insert, inspect, select, text

from airflow_lite.config.settings import Settings
from airflow_lite.core.errors import UserError
from airflow_lite.core.spec import DEFAULT_POOL
from airflow_lite.store import tables
from airflow_lite.store.engine import sqlite_file

HEAD = "0001"
"""The latest migration. Naming it here spares each command from loading alembic."""
VERSION_TABLE = "airflow_lite_version"


class NotSetUp(UserError):
    pass


def require_current(engine: Engine) -> None:
    file, revision = sqlite_file(engine.url), None
    if file is None or file.exists():
        with engine.connect() as db:
            revision = _revision(db)
    if revision is None:
        raise NotSetUp(f"The database {engine.url} is not set up. Run `airflow-lite db migrate`.")
    if revision < HEAD:
        raise UserError(
            f"The database {engine.url} has an older schema. Run `airflow-lite db migrate`."
        )


def refuse_if_foreign(engine: Engine) -> None:
    with engine.connect() as db:
        _revision(db)


def prepare(engine: Engine) -> None:
    """Do what has to precede the transaction of an upgrade."""
    if (file := sqlite_file(engine.url)) and not file.exists():
        file.touch(mode=0o600)
    with engine.connect() as db:
        if _revision(db) is None and file:
            file.chmod(0o600)  # It may have been made beforehand. SQLite's other files copy this.
        if file:
            db.exec_driver_sql("PRAGMA journal_mode = WAL")


def upgrade(db: Connection, settings: Settings) -> None:
    if _revision(db) != HEAD:
        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
        command.upgrade(config, "head")
    if not db.scalar(select(tables.leader.c.id)):
        db.execute(insert(tables.leader).values(id=1))
    pools = tables.slot_pool
    if not db.scalar(select(pools.c.id).where(pools.c.pool == DEFAULT_POOL)):
        slots = settings.default_pool_task_slot_count
        db.execute(insert(pools).values(pool=DEFAULT_POOL, slots=slots, description="Default pool"))


def migrations_folder() -> Path:
    beside_package = Path(__file__).parents[2]
    in_checkout = (beside_package / "pyproject.toml").exists()
    return beside_package / ("migrations" if in_checkout else "airflow_lite_migrations")


def _revision(db: Connection) -> str | None:
    names = set(inspect(db).get_table_names())
    if VERSION_TABLE in names:
        revision: str | None = db.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
        if revision and revision > HEAD:
            raise UserError(
                f"The database {db.engine.url} was made by a newer airflow-lite. Upgrade this one."
            )
        return revision
    if {"dag_run", "task_instance"} <= names:
        raise UserError(
            f"The database {db.engine.url} belongs to Apache Airflow and is left untouched. To "
            "bring its history over, set AIRFLOW_HOME to a new folder (and [database] "
            "sql_alchemy_conn, if you set it, to an empty database), and run "
            f"`airflow-lite db import-airflow {db.engine.url}`."
        )
    return None
