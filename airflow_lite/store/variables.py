"""Variables, encrypted."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from airflow_lite.store.cipher import Cipher, decryptable
from airflow_lite.store.database import Db, Row
from airflow_lite.store.names import check_name
from airflow_lite.store.prepared import Prepared
from airflow_lite.store.tables import variable

_BY_KEY = Prepared(select(variable).where(variable.c.key == bindparam("name")))


class VariableRecord(NamedTuple):
    key: str
    value: str
    description: str | None = None


def find(db: Db, key: str, cipher: Cipher) -> VariableRecord | None:
    row = _BY_KEY.first(db, name=key)
    return _record(row, cipher) if row else None


def keys(db: Db) -> list[str]:
    return list(db.scalars(select(variable.c.key).order_by(variable.c.key)))


def all_variables(db: Db, cipher: Cipher) -> list[VariableRecord]:
    return [_record(row, cipher) for row in db.execute(select(variable).order_by(variable.c.key))]


def all_readable(db: Db, cipher: Cipher) -> list[VariableRecord]:
    return list(decryptable(db.execute(select(variable)), _record, cipher))


def put(db: Db, record: VariableRecord, cipher: Cipher) -> None:
    """Make or replace a Variable. With no description, it keeps the one it has."""
    check_name(record.key, "Variable")
    values = {"val": cipher.seal(record.value), "is_encrypted": True}
    if record.description is not None:
        values["description"] = record.description
    if not db.execute(update(variable).where(variable.c.key == record.key).values(values)).rowcount:
        db.execute(insert(variable).values(key=record.key, **values))


def remove(db: Db, key: str) -> bool:
    return bool(db.execute(delete(variable).where(variable.c.key == key)).rowcount)


def _record(row: Row, cipher: Cipher) -> VariableRecord:
    value = cipher.open(row.val, f"The Variable {row.key!r}") if row.is_encrypted else row.val
    return VariableRecord(row.key, value or "", row.description)
