"""The hooks that need no provider: a folder, and a Python package index."""

import os
from typing import Any
from urllib.parse import quote, urlsplit

from airflow_lite.sdk.exceptions import AirflowNotFoundException
from airflow_lite.sdk.hook import BaseHook


class FSHook(BaseHook):
    """The folder that a Connection names in its extra `path`."""

    conn_name_attr = "fs_conn_id"
    default_conn_name = "fs_default"
    conn_type = "fs"
    hook_name = "File (path)"

    def __init__(self, fs_conn_id: str = "fs_default", conn_id: str | None = None, **kwargs: Any):
        """`conn_id` is the older spelling."""
        super().__init__(**kwargs)
        self.fs_conn_id = conn_id or fs_conn_id
        try:
            self.basepath: str = self.get_connection(self.fs_conn_id).extra_dejson.get("path", "")
        except AirflowNotFoundException:
            if self.fs_conn_id != self.default_conn_name:
                raise
            self.basepath = "/"  # What the Connection that Airflow makes by default says.

    def get_conn(self) -> None:
        """A folder needs no connection."""

    def get_path(self) -> str:
        return self.basepath

    def test_connection(self) -> tuple[bool, str]:
        exists = os.path.exists(self.basepath)
        return exists, f"{self.basepath} {'exists' if exists else 'does not exist'}."


class PackageIndexHook(BaseHook):
    """The package index whose URL is the host of a Connection."""

    conn_name_attr = "pi_conn_id"
    default_conn_name = "package_index_default"
    conn_type = "package_index"
    hook_name = "Package Index (Python)"

    def __init__(self, pi_conn_id: str = "package_index_default", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.pi_conn_id = pi_conn_id

    def get_conn(self) -> str:
        return self.get_connection_url()

    def get_connection_url(self) -> str:
        """Return the URL with the Connection's login in it."""
        connection = self.get_connection(self.pi_conn_id)
        if not connection.host:
            raise ValueError(f"Give the index's URL as the host of Connection {self.pi_conn_id!r}.")
        if not connection.login:
            return connection.host
        url = urlsplit(connection.host)
        login = ":".join(quote(p, safe="") for p in (connection.login, connection.password) if p)
        return url._replace(netloc=f"{login}@{url.netloc.rpartition('@')[2]}").geturl()
