"""Connections. A password goes in and never comes out."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from airflow_lite.core.records import ConnectionRecord
from airflow_lite.operations import configure
from airflow_lite.store.reports import searches
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import (
    Masked,
    Name,
    Ordering,
    Sent,
    Text,
    changes,
    shaped,
    slice_of,
)
from airflow_lite.web.auth.guard import actor, requires
from airflow_lite.web.auth.permissions import CONNECTIONS, CREATE, DELETE, EDIT, READ
from airflow_lite.web.context import db, masker, store
from airflow_lite.web.hidden_values import hide_extra, restore_extra

_ONE = "/connections/{connection_id*}"


class ConnectionSummary(Struct):
    connection_id: str
    conn_type: str
    description: str | None
    host: str | None
    login: str | None
    schema: str | None
    port: int | None


class Connection(ConnectionSummary):
    extra: str | None


class ConnectionList(Struct):
    connections: list[ConnectionSummary]
    total_entries: int


class ConnectionDetails(Sent):
    description: Text | UnsetType | None = UNSET
    host: Text | UnsetType | None = UNSET
    login: Text | UnsetType | None = UNSET
    schema: Text | UnsetType | None = UNSET
    port: Annotated[int, Meta(ge=0, le=65535)] | UnsetType | None = UNSET
    password: str | UnsetType | None = UNSET
    extra: str | UnsetType | None = UNSET


class NewConnection(ConnectionDetails, kw_only=True):
    connection_id: Name
    conn_type: Name


class ConnectionChange(ConnectionDetails):
    connection_id: str | UnsetType = UNSET
    conn_type: Name | UnsetType = UNSET


@endpoint("GET /connections", requires(READ, CONNECTIONS))
def get_connections(query: Ordering) -> ConnectionList:
    """List Connections."""
    rows, total = searches.connections(db(), slice_of(query))
    listed = [shaped(ConnectionSummary, row, **_names(row)) for row in rows]
    return ConnectionList(listed, total)


@endpoint("POST /connections", requires(CREATE, CONNECTIONS))
def post_connection(body: NewConnection) -> Connection:
    """Make a Connection."""
    return _store(ConnectionRecord(conn_id=body.connection_id), body, [], "fail")


@endpoint(f"GET {_ONE}", requires(READ, CONNECTIONS))
def get_connection(connection_id: str) -> Connection:
    """Get a Connection, without its password and with the secrets of its extra masked."""
    return _shown(_stored(connection_id))


@endpoint(f"PATCH {_ONE}", requires(EDIT, CONNECTIONS))
def patch_connection(connection_id: str, query: Masked, body: ConnectionChange) -> Connection:
    """Change a Connection. A mask that is sent back keeps the secret behind it."""
    return _store(_stored(connection_id), body, query.update_mask, "overwrite")


@endpoint(f"DELETE {_ONE}", requires(DELETE, CONNECTIONS))
def delete_connection(connection_id: str) -> None:
    """Delete a Connection."""
    configure.CONNECTIONS.delete(store(), connection_id, by=actor())


def _store(
    before: ConnectionRecord, body: Struct, mask: list[str], if_exists: configure.IfExists
) -> Connection:
    sent = changes(body, mask, identity=("connection_id", before.conn_id))
    if extra := sent.get("extra"):
        sent["extra"] = restore_extra(extra, before.extra, masker())
    record = replace(before, **sent)
    configure.CONNECTIONS.put(store(), [record], if_exists, by=actor())
    return _shown(record)


def _stored(conn_id: str) -> ConnectionRecord:
    return configure.CONNECTIONS.get(store(), db(), conn_id)


def _names(record: ConnectionRecord) -> dict[str, str]:
    return {"connection_id": record.conn_id, "conn_type": record.conn_type or ""}


def _shown(record: ConnectionRecord) -> Connection:
    extra = record.extra and hide_extra(record.extra, masker())
    return shaped(Connection, record, **_names(record), extra=extra)
