"""Variables, Connections and pools."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from cryptography.fernet import Fernet, InvalidToken

from airflow_lite.core.errors import UserError
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.core.spec import DEFAULT_POOL
from airflow_lite.store import connections, pools, variables
from airflow_lite.store.database import Db, Store
from airflow_lite.store.importing.report import Report
from airflow_lite.store.importing.source import Old, Source
from airflow_lite.store.pools import PoolRecord
from airflow_lite.store.variables import VariableRecord


class OldKeys:
    def __init__(self, keys: Iterable[str]) -> None:
        try:
            self._fernets = [Fernet(key) for key in keys]
        except ValueError:
            raise UserError("Airflow's Fernet key must be 32 bytes in URL-safe base64.") from None

    def read(self, row: Old, column: str, flag: str) -> Any:
        if not (row[column] and row[flag]):
            return row[column]
        for fernet in self._fernets:
            with suppress(InvalidToken):
                return fernet.decrypt(row[column].encode()).decode(errors="surrogateescape")
        raise UserError("they need Airflow's Fernet key; repeat the import with --fernet-key")


class Copier:
    """Stores records by name. One that is here with other contents is kept, unless `overwrite`."""

    def __init__(self, report: Report, *, overwrite: bool) -> None:
        self._report, self._overwrite = report, overwrite
        self._seen: set[tuple[str, str]] = set()

    def copy(
        self, kind: str, name: str, read: Callable[[], Any], here: Any, put: Callable[[Any], None]
    ) -> None:
        try:
            if (kind, name) in self._seen:
                raise UserError("an earlier one has the same name")
            self._seen.add((kind, name))
            record = read()
            if record == here:
                self._report.already_here[kind] += 1
            elif here is None or self._overwrite:
                put(record)
                self._report.imported[kind] += 1
            else:
                raise UserError("they differ from those that are here; --overwrite replaces them")
        except UserError as error:
            self._report.remark(f"{kind} left out ({str(error).rstrip('.')})", name)


def copy_configured(source: Source, store: Store, keys: OldKeys, copier: Copier) -> None:
    with store.planning() as db:
        for row in source.all_rows("variable"):
            here = variables.find(db, name := row["key"] or "", store.cipher)
            put = partial(variables.put, db, cipher=store.cipher)
            copier.copy("Variables", name, partial(_variable, name, row, keys), here, put)
        for row in sorted(source.all_rows("connection"), key=lambda row: row["id"]):
            stored = connections.find(db, name := row["conn_id"] or "", store.cipher)
            put = partial(connections.put, db, cipher=store.cipher)
            copier.copy("Connections", name, partial(_connection, name, row, keys), stored, put)
        chosen = _chosen_pools(store, db)
        for row in source.all_rows("slot_pool"):
            name, read = row["pool"] or "", partial(_pool, row)
            if name == DEFAULT_POOL and read() == pools.get(db, name):
                chosen[name] = read()
            copier.copy("pools", name, read, chosen.get(name), partial(pools.put, db))


def _variable(name: str, row: Old, keys: OldKeys) -> VariableRecord:
    return VariableRecord(name, keys.read(row, "val", "is_encrypted") or "", row.get("description"))


def _connection(name: str, row: Old, keys: OldKeys) -> ConnectionRecord:
    plain = ("conn_type", "description", "host", "schema", "login", "port")
    return ConnectionRecord(
        conn_id=name,
        password=keys.read(row, "password", "is_encrypted"),
        extra=keys.read(row, "extra", "is_extra_encrypted"),
        **{column: row.get(column) for column in plain},
    )


def _pool(row: Old) -> PoolRecord:
    counts_deferred = bool(row.get("include_deferred"))
    return PoolRecord(row["pool"] or "", row["slots"] or 0, row["description"], counts_deferred)


def _chosen_pools(store: Store, db: Db) -> dict[str, PoolRecord]:
    """Leave out a default pool that is still as every new database has it."""
    as_new = (DEFAULT_POOL, store.settings.default_pool_task_slot_count)
    return {each.pool: each for each in pools.all_pools(db) if (each.pool, each.slots) != as_new}
