"""A Connection as users write it: a URI, JSON text, or an object in a file."""

import json
import re
from typing import Any

import msgspec

from airflow_lite.core.errors import UserError, suggestion
from airflow_lite.core.json_text import parse_json
from airflow_lite.core.records import ConnectionRecord
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowException

PARTS = tuple(name for name in ConnectionRecord.__struct_fields__ if name != "conn_id")
_URI = re.compile(r"[A-Za-z][\w+.-]*://[^#]*")  # What follows a # would be dropped silently.
_DERIVED = ("id", "conn_id", "is_encrypted", "is_extra_encrypted", "get_uri")
"""Fields that `connections get` prints, and that say nothing new."""
_LARGEST_PORT = 65535


def read_connection(conn_id: str, given: Any) -> ConnectionRecord:
    """No error repeats a value, since it may be a password."""
    what = f"The Connection {conn_id!r}"
    if isinstance(given, str) and not given.lstrip().startswith("{"):
        return _from_uri(conn_id, given.strip())
    fields = parse_json(given, what) if isinstance(given, str) else given
    if not isinstance(fields, dict):
        raise UserError(f"{what} must be a URI, or an object with fields such as conn_type.")
    parts = _parts(what, fields)
    if uri := parts.pop("uri", None):
        if parts.keys() - {"description", "extra"}:
            raise UserError(f"{what} may have a URI or parts such as a host, but not both.")
        parts = msgspec.structs.asdict(_from_uri(conn_id, str(uri))) | parts
    try:
        record = msgspec.convert(parts | {"conn_id": conn_id}, ConnectionRecord, strict=False)
    except msgspec.ValidationError as error:
        raise UserError(f"{what} is not valid: {error}. Put text in quotes.") from None
    if not record.conn_type:
        raise UserError(f"{what} needs a conn_type, such as postgres or http.")
    if not 0 <= (record.port or 0) <= _LARGEST_PORT:
        raise UserError(f"{what} needs a port from 0 to {_LARGEST_PORT}.")
    return record


def as_connection(record: ConnectionRecord) -> Connection:
    return Connection(**msgspec.structs.asdict(record))


def as_record(connection: Connection) -> ConnectionRecord:
    parts = {name: getattr(connection, name) for name in PARTS}
    return ConnectionRecord(conn_id=connection.conn_id or "", **parts)


def _parts(what: str, fields: dict[Any, Any]) -> dict[str, Any]:
    known = (*PARTS, "uri", "extra_dejson")
    for name in fields:
        if name not in (*known, *_DERIVED):
            raise UserError(f"{what} cannot have a field {name!r}.{suggestion(str(name), known)}")
    parts = {name: fields[name] for name in known if fields.get(name) is not None}
    if extra := parts.pop("extra_dejson", None):
        if parts.get("extra"):
            raise UserError(f"{what} may have extra or extra_dejson, but not both.")
        parts["extra"] = extra
    if isinstance(parts.get("extra"), dict):
        parts["extra"] = json.dumps(parts["extra"], default=str)
    if isinstance(kind := parts.get("conn_type"), str):  # As in a URI, so that its hook is found.
        parts["conn_type"] = kind.strip().lower()
    if parts.get("port") == "":
        del parts["port"]
    return parts


def _from_uri(conn_id: str, uri: str) -> ConnectionRecord:
    advice = "Write it as type://login:password@host:port/schema, with symbols percent-encoded."
    try:
        if _URI.fullmatch(uri := re.sub(r"\s+#\s.*", "", uri)):  # A comment in an env file.
            return as_record(Connection(conn_id, uri=uri))
    except AirflowException as error:
        raise UserError(str(error)) from None
    except ValueError:
        advice = "Percent-encode any [ or ] in its password."
    raise UserError(f"The URI of the Connection {conn_id!r} is not valid. {advice}")
