"""The HDFS hook and sensors that spoke the name node's RPC, over WebHDFS."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from airflow.providers.apache.hdfs.hooks.webhdfs import WebHDFSHook

from airflow_lite.operators.sensors.base import BaseSensorOperator
from airflow_lite.sdk.connection import Connection
from airflow_lite.sdk.exceptions import AirflowException

Entry = dict[str, Any]
_MEGABYTE = 1024 * 1024


class HDFSHookException(AirflowException):
    pass


class HDFSHook(WebHDFSHook):
    def __init__(self, hdfs_conn_id: str = "hdfs_default", proxy_user: str | None = None) -> None:
        super().__init__(webhdfs_conn_id=hdfs_conn_id, proxy_user=proxy_user)
        self.hdfs_conn_id = hdfs_conn_id

    @classmethod
    def get_connection(cls, conn_id: str) -> Connection:
        connection = Connection.get(conn_id)
        if connection.conn_type == "hdfs":
            if "webhdfs_port" not in connection.extra_dejson:
                raise HDFSHookException(
                    f"HDFS is reached by WebHDFS, and the Connection {conn_id!r} has the RPC port. "
                    'Add {"webhdfs_port": 9870} to its extra (50070 on Hadoop 2).'
                )
            connection.port = int(connection.extra_dejson["webhdfs_port"])
        return connection

    def get_conn(self) -> "Client":
        return Client(super().get_conn())


class Client:
    """WebHDFS's client, with the two questions that were asked of Snakebite's."""

    def __init__(self, web: Any) -> None:
        self._web = web

    def __getattr__(self, name: str) -> Any:
        return getattr(self._web, name)

    def ls(
        self, paths: Iterable[str], recurse: bool = False, include_toplevel: bool = False
    ) -> Iterator[Entry]:
        """A path may be a glob. A folder stands for what is in it."""
        for pattern in paths:
            if not (found := self._glob(pattern)):
                raise FileNotFoundError(f"HDFS has no {pattern}.")
            for entry in found:
                if include_toplevel or entry["file_type"] != "d":
                    yield entry
                yield from self._below(entry, recurse)

    def test(
        self, path: str, exists: bool = False, directory: bool = False, zero_length: bool = False
    ) -> bool:
        found = self._glob(path)
        return bool(found) and not any(
            (directory and entry["file_type"] != "d") or (zero_length and entry["length"])
            for entry in found
        )

    def _below(self, folder: Entry, recurse: bool = False) -> Iterator[Entry]:
        if folder["file_type"] == "d":
            for name, status in self._web.list(folder["path"], status=True):
                yield (entry := _entry(posixpath.join(folder["path"], name), status))
                yield from self._below(entry, recurse) if recurse else ()

    def _glob(self, pattern: str) -> list[Entry]:
        if choice := re.search(r"\{([^{}]*)\}", pattern):
            before, after = pattern[: choice.start()], pattern[choice.end() :]
            return [e for word in choice[1].split(",") for e in self._glob(before + word + after)]
        pattern = posixpath.normpath(re.sub(r"^\w+://[^/]*", "", pattern) or "/")
        if not re.search(r"[*?[]", pattern):
            status = self._web.status(pattern, strict=False)
            return [_entry(pattern, status)] if status else []
        parent, name = posixpath.split(pattern)
        inside = (entry for folder in self._glob(parent or ".") for entry in self._below(folder))
        return [entry for entry in inside if fnmatchcase(posixpath.basename(entry["path"]), name)]


def _entry(path: str, status: dict[str, Any]) -> Entry:
    return {
        "path": path,
        "file_type": "d" if status["type"] == "DIRECTORY" else "f",
        "length": status["length"],
        "modification_time": status.get("modificationTime"),
        "owner": status.get("owner"),
        "group": status.get("group"),
    }


class HdfsSensor(BaseSensorOperator):
    """Waits for a file, or for anything in a folder. `file_size` is in megabytes."""

    template_fields: Sequence[str] = ("filepath",)

    def __init__(
        self,
        *,
        filepath: str,
        hdfs_conn_id: str = "hdfs_default",
        ignored_ext: list[str] | None = None,
        ignore_copying: bool = True,
        file_size: float | None = None,
        hook: type = HDFSHook,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.filepath, self.hdfs_conn_id, self.hook = filepath, hdfs_conn_id, hook
        self.ignored_ext = ["_COPYING_"] if ignored_ext is None else ignored_ext
        self.ignore_copying, self.file_size = ignore_copying, file_size

    def poke(self, context: Any) -> bool:
        self.log.info("Looking for %s", self.filepath)
        client = self.hook(self.hdfs_conn_id).get_conn()
        try:
            entries = list(client.ls([self.filepath]))
        except FileNotFoundError:
            return False
        ignored = tuple(f".{ending}" for ending in self.ignored_ext if self.ignore_copying)
        return self._is_ready([entry for entry in entries if not entry["path"].endswith(ignored)])

    def _is_ready(self, entries: list[Entry]) -> bool:
        return any(entry["length"] >= (self.file_size or 0) * _MEGABYTE for entry in entries)


class HdfsRegexSensor(HdfsSensor):
    """Waits for a file in the folder whose name begins as `regex` says."""

    def __init__(self, *, regex: re.Pattern[str] | str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.regex = regex

    def _is_ready(self, entries: list[Entry]) -> bool:
        files = (entry for entry in entries if entry["file_type"] == "f")
        named = [file for file in files if re.match(self.regex, posixpath.basename(file["path"]))]
        return super()._is_ready(named)


class HdfsFolderSensor(HdfsSensor):
    """Waits until the folder has a file, or with `be_empty` until it is there and has nothing."""

    def __init__(self, *, be_empty: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.be_empty = be_empty

    def _is_ready(self, entries: list[Entry]) -> bool:
        if self.be_empty:
            return not entries
        return super()._is_ready([entry for entry in entries if entry["file_type"] == "f"])
