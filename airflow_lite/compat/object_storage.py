"""`ObjectStoragePath`: a path in any store that fsspec can reach, logged in to by a Connection."""

from __future__ import annotations

import shutil
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from airflow_lite.sdk.providers import ProvidersManager

try:
    from upath import UPath
except ImportError as error:
    raise ImportError("ObjectStoragePath needs: pip install 'airflow-lite[storage]'") from error


class ObjectStoragePath:
    """Has the methods of `pathlib.Path`. The store is contacted only when one needs it."""

    def __init__(self, *parts: Any, conn_id: str | None = None, **storage_options: Any) -> None:
        first, *rest = parts
        address = urlsplit(str(first))
        self.conn_id = conn_id or getattr(first, "conn_id", None) or address.username or None
        url = str(first).replace(f"{address.username}@", "", 1) if address.username else str(first)
        self._options = getattr(first, "_options", {}) | storage_options
        self._pure = UPath(url, *map(str, rest), **self._options)

    @cached_property
    def _connected(self) -> Any:
        connect = ProvidersManager().filesystem(self._pure.protocol)
        if connect is None:
            return self._pure
        options = connect(self.conn_id, self._options).storage_options
        return UPath(str(self._pure), **options)

    def _like_this(self, value: Any) -> Any:
        if isinstance(value, UPath):
            return ObjectStoragePath(str(value), conn_id=self.conn_id, **self._options)
        return value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self._pure if name in _PURE else self._connected, name)
        if not callable(found):
            return self._like_this(found)

        def call(*args: Any, **kwargs: Any) -> Any:
            result = found(*(getattr(arg, "_connected", arg) for arg in args), **kwargs)
            return map(self._like_this, result) if name in _LISTING else self._like_this(result)

        return call

    def __truediv__(self, part: Any) -> ObjectStoragePath:
        return ObjectStoragePath(self, part)

    def __str__(self) -> str:
        return str(self._pure)

    def __repr__(self) -> str:
        return f"ObjectStoragePath({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ObjectStoragePath) and self.serialize() == other.serialize()

    def __hash__(self) -> int:
        return hash(str(self))

    @property
    def bucket(self) -> str:
        return urlsplit(str(self)).netloc

    container = bucket

    @property
    def key(self) -> str:
        return urlsplit(str(self)).path.lstrip("/")

    def size(self) -> int:
        return int(self._connected.stat().st_size)

    def copy(self, dst: Any, recursive: bool = False) -> None:
        target = ObjectStoragePath(dst)
        if recursive and self.is_dir():
            target.mkdir(parents=True, exist_ok=True)
            for child in self.iterdir():
                child.copy(target / child.name, recursive=True)
            return
        target = target / self.name if target.is_dir() else target
        with self.open("rb") as source, target.open("wb") as sink:
            shutil.copyfileobj(source, sink)

    def move(self, path: Any, recursive: bool = False) -> None:
        self.copy(path, recursive)
        self._connected.fs.rm(self._connected.path, recursive=recursive)

    def serialize(self) -> dict[str, Any]:
        return {"path": str(self), "conn_id": self.conn_id, "kwargs": self._options}

    @classmethod
    def deserialize(cls, data: dict[str, Any], version: int) -> ObjectStoragePath:
        return cls(data["path"], conn_id=data["conn_id"], **data["kwargs"])


_LISTING = frozenset({"iterdir", "glob", "rglob"})
_PURE = frozenset(
    {"name", "stem", "suffix", "suffixes", "parent", "parts", "path", "protocol"}
    | {"joinpath", "with_name", "with_stem", "with_suffix", "as_uri", "match"}
)
