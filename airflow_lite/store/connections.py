"""Connections, with password and extra encrypted."""

import msgspec
from sqlalchemy import bindparam, delete, insert, select, update

from airflow_lite.core.records import ConnectionRecord
from airflow_lite.store.cipher import Cipher, decryptable
from airflow_lite.store.database import Db, Row
from airflow_lite.store.names import check_name
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import connection

_BY_ID = Prepared(select(connection).where(connection.c.conn_id == bindparam("name")))
_SECRET_FIELDS = {"password": "is_encrypted", "extra": "is_extra_encrypted"}


def find(db: Db, conn_id: str, cipher: Cipher) -> ConnectionRecord | None:
    row = _BY_ID.first(db, name=conn_id)
    return _record(row, cipher) if row else None


def ids(db: Db) -> list[str]:
    return list(db.scalars(select(connection.c.conn_id).order_by(connection.c.conn_id)))


def all_connections(db: Db, cipher: Cipher) -> list[ConnectionRecord]:
    rows = db.execute(select(connection).order_by(connection.c.conn_id))
    return [_record(row, cipher) for row in rows]


def all_readable(db: Db, cipher: Cipher) -> list[ConnectionRecord]:
    return list(decryptable(db.execute(select(connection)), _record, cipher))


def put(db: Db, record: ConnectionRecord, cipher: Cipher) -> None:
    """Make or replace a Connection."""
    check_name(record.conn_id, "Connection")
    values = msgspec.structs.asdict(record)
    for field, flag in _SECRET_FIELDS.items():
        values[flag] = bool(values[field])
        values[field] = values[field] and cipher.seal(values[field])
    is_it = connection.c.conn_id == record.conn_id
    if not db.execute(update(connection).where(is_it).values(values)).rowcount:
        db.execute(insert(connection).values(values))


def remove(db: Db, conn_id: str) -> bool:
    return bool(db.execute(delete(connection).where(connection.c.conn_id == conn_id)).rowcount)


def _record(row: Row, cipher: Cipher) -> ConnectionRecord:
    values = {name: getattr(row, name) for name in ConnectionRecord.__struct_fields__}
    for field, flag in _SECRET_FIELDS.items():
        if getattr(row, flag) and values[field]:
            values[field] = cipher.open(values[field], f"The Connection {row.conn_id!r}")
    return ConnectionRecord(**values)
