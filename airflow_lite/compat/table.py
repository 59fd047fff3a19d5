"""The format of the tables of names, and all of the tables merged."""

from functools import cache
from typing import NamedTuple

Table = dict[str, dict[str, str]]
"""`{"airflow.a airflow.b": {"sdk.module": "Name Alias=Name"}}`

The key lists Airflow modules. Each inner key is one of our modules, without `airflow_lite.`, or
any other module after a colon (`:tempfile`). `*` offers all of its public names, and `name=`
offers the module itself.
"""


class Target(NamedTuple):
    module: str
    name: str
    """Empty for the module itself."""


class Contents(NamedTuple):
    names: dict[str, Target]
    whole_modules: list[str]


class Index:
    """Parses a module's entries only when it is imported, which keeps `import airflow` quick."""

    def __init__(self, *tables: Table) -> None:
        self._entries: dict[str, list[dict[str, str]]] = {}
        for table in tables:
            for paths, entry in table.items():
                for path in paths.split():
                    self._entries.setdefault(path, []).append(entry)
        for path in list(self._entries):
            while (path := path.rpartition(".")[0]) and path not in self._entries:
                self._entries[path] = []
        self.contents = cache(self._parse)

    def __contains__(self, path: object) -> bool:
        return path in self._entries

    def paths(self) -> list[str]:
        return sorted(self._entries)

    def _parse(self, path: str) -> Contents:
        contents = Contents({}, [])
        for entry in self._entries.get(path, ()):
            for source, words in entry.items():
                module = source[1:] if source.startswith(":") else f"airflow_lite.{source}"
                for word in words.split():
                    alias, is_renamed, name = word.partition("=")
                    if word == "*":
                        contents.whole_modules.append(module)
                    else:
                        contents.names[alias] = Target(module, name if is_renamed else alias)
        return contents
