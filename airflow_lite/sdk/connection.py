"""Connections: where an outside system is, and how to log in to it."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from airflow_lite.sdk.backend import awaitable
from airflow_lite.sdk.exceptions import AirflowException, AirflowNotFoundException
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.masking import mask_secret
from airflow_lite.sdk.providers import ProvidersManager
from airflow_lite.sdk.secrets import look_up
from airflow_lite.sdk.stored import Stored

_FIELDS = ("conn_id", "conn_type", "description", "host", "login", "password", "schema", "port")


class Connection(LoggingMixin, metaclass=Stored):
    EXTRA_KEY = "__extra__"
    """The query parameter of a URI that holds an `extra` which is not flat text."""

    def __init__(
        self,
        conn_id: str | None = None,
        conn_type: str | None = None,
        description: str | None = None,
        host: str | None = None,
        login: str | None = None,
        password: str | None = None,
        schema: str | None = None,
        port: int | None = None,
        extra: str | dict[str, Any] | None = None,
        uri: str | None = None,
    ) -> None:
        self.conn_id, self.conn_type, self.description = conn_id, conn_type, description
        self.host, self.port, self.schema = host, port, schema
        self.login, self.password = _as_text(login), _as_text(password)
        self.extra = extra if extra is None or isinstance(extra, str) else json.dumps(extra)
        if uri:
            if any((conn_type, host, login, password, schema, port, extra)):
                raise AirflowException("Give a Connection either a uri or its parts, not both.")
            self.parse_from_uri(uri)
        _mask_password(self)
        with suppress(ValueError):
            mask_secret(json.loads(self.extra or "{}"), "extra")

    def __repr__(self) -> str:
        return self.conn_id or ""

    @classmethod
    def get_connection_from_secrets(cls, conn_id: str) -> Connection:
        if conn_id and (connection := look_up("get_connection", conn_id=conn_id)):
            _mask_password(connection)
            return connection  # type: ignore[no-any-return]
        raise AirflowNotFoundException(f"The conn_id `{conn_id}` isn't defined")

    get = get_connection_from_secrets
    async_get: Any = classmethod(awaitable("get_connection_from_secrets"))

    @classmethod
    def from_uri(cls, uri: str, conn_id: str | None = None) -> Connection:
        return cls(conn_id, uri=uri)

    @classmethod
    def from_json(cls, value: str, conn_id: str | None = None) -> Connection:
        fields = json.loads(value) | {"conn_id": conn_id}
        fields["port"] = int(fields["port"]) if fields.get("port") else None
        fields["conn_type"] = fields.get("conn_type") and _normal_type(fields["conn_type"])
        fields["extra"] = fields.get("extra") or None
        return cls(**fields)

    def parse_from_uri(self, uri: str) -> None:
        """The host may have a protocol of its own, as in `http://https://example.com`."""
        scheme, _, rest = uri.partition("://")
        protocol, separator, address = rest.partition("://")
        if not (separator and protocol.replace("+", "").isalnum()):
            protocol, separator, address = "", "", rest
        parts = urlsplit(f"//{address}")
        try:
            self.port = parts.port
        except ValueError:
            raise AirflowException(
                f"The URI of the connection {self.conn_id!r} has no valid port. Percent-encode "
                "any of / ? # in its password."
            ) from None
        host = parts.netloc.rpartition("@")[2]
        host = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        self.conn_type = _normal_type(scheme)
        self.host = protocol + separator + unquote(host)
        self.login = parts.username and unquote(parts.username)
        self.password = parts.password and unquote(parts.password)
        self.schema = unquote(parts.path[1:])
        if query := dict(parse_qsl(parts.query, keep_blank_values=True)):
            self.extra = query.get(self.EXTRA_KEY) or json.dumps(query)

    def log_info(self) -> str:
        """Describe it without its password and its extra."""
        place = f"Host: {self.host}, Port: {self.port}, Schema: {self.schema}"
        return f"id: {self.conn_id}. {place}, Login: {self.login}"

    debug_info = log_info

    def get_uri(self) -> str:
        protocol, separator, host = (self.host or "").rpartition("://")
        login = quote(self.login or "", safe="")
        login += "" if self.password is None else f":{quote(self.password, safe='')}"
        uri = f"{(self.conn_type or '').lower().replace('_', '-')}://{protocol}{separator}"
        uri += f"{login}@" * bool(login) + quote(host, safe="")
        uri += f":{self.port}" if self.port else ""
        uri += f"/{quote(self.schema, safe='')}" if self.schema else ""
        if self.extra:
            extra = self.extra_dejson
            is_flat = extra and all(isinstance(value, str) for value in extra.values())
            query = urlencode(extra if is_flat else {self.EXTRA_KEY: self.extra})
            uri += f"?{query}" if self.schema else f"/?{query}"
        return uri

    @property
    def extra_dejson(self) -> dict[str, Any]:
        return self.get_extra_dejson()

    def get_extra_dejson(self, nested: bool = False) -> dict[str, Any]:
        """With `nested`, values that are JSON text themselves are decoded too."""
        try:
            extra = dict(json.loads(self.extra or "{}"))
        except (ValueError, TypeError):
            self.log.error("The extra of the connection %s is not a JSON object.", self.conn_id)
            return {}
        for name, value in extra.items() if nested else ():
            with suppress(ValueError, TypeError):
                extra[name] = json.loads(value)
        mask_secret(extra)
        return extra

    async def aextra_dejson(self) -> dict[str, Any]:
        return self.extra_dejson

    async def aget_uri(self) -> str:
        return self.get_uri()

    def get_password(self) -> str | None:
        return self.password

    def set_password(self, value: str | None) -> None:
        mask_secret(value)
        self.password = value

    def get_extra(self) -> str | None:
        return self.extra

    def set_extra(self, value: str | None) -> None:
        self.extra = value

    def to_dict(self, *, prune_empty: bool = False, validate: bool = True) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _FIELDS} | {"extra": self.extra_dejson}
        return {name: value for name, value in fields.items() if value or not prune_empty}

    def as_json(self) -> str:
        fields = self.to_dict(prune_empty=True)
        return json.dumps({name: value for name, value in fields.items() if name != "conn_id"})

    def get_hook(self, *, hook_params: dict[str, Any] | None = None) -> Any:
        hook_class = ProvidersManager().hook_class(self.conn_type)
        return hook_class(**{hook_class.conn_name_attr: self.conn_id}, **(hook_params or {}))

    def test_connection(self) -> tuple[bool, str]:
        try:
            succeeded, message = self.get_hook().test_connection()
        except Exception as error:
            return False, str(error)
        return succeeded, message


def _mask_password(connection: Connection) -> None:
    mask_secret(connection.password)
    if connection.password and connection.conn_type == "hive_cli":
        # Beeline splits it at spaces, and prints what is left over.
        mask_secret([word for word in connection.password.split() if len(word) > 2])


def _as_text(value: Any) -> str | None:
    """JSON and YAML make a number of a password that has only digits."""
    text: str | None = str(value) if isinstance(value, int) else value
    return text


def _normal_type(scheme: str) -> str:
    return "postgres" if scheme == "postgresql" else scheme.lower().replace("-", "_")


class ConnectionAccessor:
    """`conn` in templates."""

    def __getattr__(self, conn_id: str) -> Connection:
        if conn_id.startswith("__") or conn_id == "jinja_pass_arg":
            raise AttributeError(conn_id)
        return Connection.get_connection_from_secrets(conn_id)

    def get(self, conn_id: str, default_conn: Any = None, default: Any = None) -> Any:
        with suppress(AirflowNotFoundException):
            return Connection.get_connection_from_secrets(conn_id)
        return default if default_conn is None else default_conn
