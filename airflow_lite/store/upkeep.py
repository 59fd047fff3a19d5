"""Work on the database as a whole: emptying it, copying it, and changing its key."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import select, text, update

from airflow_lite.core.errors import UserError
from airflow_lite.store import connections, schema, tables, variables
from airflow_lite.store.cipher import Cipher
from airflow_lite.store.database import Db, Store
from airflow_lite.store.engine import sqlite_file
from airflow_lite.store.instances import ti


def ping(store: Store) -> None:
    """Raise unless the database answers. A missing SQLite file is not made by asking."""
    if (file := sqlite_file(store.url)) and not file.exists():
        raise UserError(f"There is no database {file}. Run `airflow-lite db migrate`.")
    with store.reading() as db:
        db.execute(text("SELECT 1"))


def drop_everything(store: Store) -> None:
    schema.require_current(store.engine)  # It refuses a database that is not ours.
    with store.writing() as db:
        tables.metadata.drop_all(db)
        db.execute(text(f"DROP TABLE IF EXISTS {schema.VERSION_TABLE}"))


def back_up(store: Store, target: Path) -> None:
    """Copy one moment of an SQLite database, while others go on writing to it."""
    if (file := sqlite_file(store.url)) is None:
        raise UserError(
            "Only SQLite is backed up this way. Use the server's tool, such as pg_dump."
        )
    os.close(os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(target)) as copy:
            source.backup(copy)
    except BaseException as error:
        target.unlink()
        if isinstance(error, sqlite3.Error):
            raise UserError(f"The backup to {target} failed: {error}.") from None
        raise


def encrypt_again(db: Db, cipher: Cipher) -> int:
    """Seal every secret with the first key, and return how many records that took."""
    stored_variables = variables.all_variables(db, cipher)
    for variable in stored_variables:
        variables.put(db, variable, cipher)
    stored_connections = connections.all_connections(db, cipher)
    for connection in stored_connections:
        connections.put(db, connection, cipher)
    deferrals = db.execute(select(ti.id, ti.deferral).where(ti.deferral.is_not(None))).all()
    for row_id, sealed in deferrals:
        is_unchanged = (ti.id == row_id) & (ti.deferral == sealed)
        fresh = cipher.seal(cipher.open(sealed, "A deferred task's trigger"))
        db.execute(update(tables.task_instance).where(is_unchanged).values(deferral=fresh))
    return len(stored_variables) + len(stored_connections) + len(deferrals)
