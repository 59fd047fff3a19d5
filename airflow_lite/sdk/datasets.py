"""Datasets (Airflow 3's assets), and conditions on their updates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit, urlunsplit

from airflow_lite.core.spec import DatasetCondition

ALIAS_PREFIX = "alias:"
REWRITTEN_SCHEMES = frozenset(
    "ftp mariadb mongodb mssql mysql oracle postgres postgresql presto redshift sftp trino "
    "vertica".split()
)
"""Their providers add a default port or choose among names. Only they are worth a discovery."""


class BaseDataset:
    def __or__(self, other: BaseDataset) -> DatasetAny:
        return DatasetAny(self, other)

    def __and__(self, other: BaseDataset) -> DatasetAll:
        return DatasetAll(self, other)

    def condition(self) -> DatasetCondition:
        raise NotImplementedError

    def members(self) -> Iterator[NamedDataset]:
        raise NotImplementedError


class NamedDataset(BaseDataset):
    """One dataset or alias. `uri` is what the database knows it by."""

    name: str
    uri: str

    def condition(self) -> DatasetCondition:
        return DatasetCondition("dataset", self.uri)

    def members(self) -> Iterator[NamedDataset]:
        yield self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NamedDataset) and self.uri == other.uri

    def __hash__(self) -> int:
        return hash(self.uri)


@dataclass
class AssetAccessControl:
    """Airflow applies this only with `[core] multi_team` on, and that setting is refused here."""

    producer_teams: list[str] = field(default_factory=list)
    consumer_teams: list[str] | None = None
    allow_global: bool = True


class Asset(NamedDataset):
    def __init__(
        self,
        name: str | None = None,
        uri: str | None = None,
        *,
        group: str | None = None,
        extra: dict[str, Any] | None = None,
        watchers: Any = None,
        access_control: AssetAccessControl | None = None,
    ) -> None:
        address = uri or name
        if not isinstance(address, str) or not address.strip():
            raise ValueError(f"A dataset needs a name or a URI, not {address!r}.")
        self.watchers, self.access_control = list(watchers or ()), access_control
        self.name, self.uri = name or address, _normal_form(address)
        self.group, self.extra = group or "asset", extra or {}

    def __repr__(self) -> str:
        return f"Asset(name={self.name!r}, uri={self.uri!r})"

    def __fspath__(self) -> str:
        return self.uri

    @property
    def normalized_uri(self) -> str | None:
        """The URI, if a provider knows its scheme and finds it complete."""
        parts = urlsplit(self.uri)
        known = parts if parts.scheme == "file" else _as_its_provider_writes(parts)
        return known and urlunsplit(known)

    @staticmethod
    def ref(*, name: str | None = None, uri: str | None = None) -> Asset:
        return Asset(uri=uri) if uri else _AssetByName(name)

    @property
    def aliases(self) -> tuple[str, ...]:
        """Its updates are also published under its name, for those who know only that."""
        return () if uri_of(self.name) == self.uri else (ALIAS_PREFIX + self.name,)


class _AssetByName(Asset):
    def condition(self) -> DatasetCondition:
        return DatasetCondition(
            "any", of=(super().condition(), DatasetAlias(self.name).condition())
        )


class Dataset(Asset):
    def __init__(self, uri: str, extra: dict[str, Any] | None = None, **kwargs: Any) -> None:
        super().__init__(uri=uri, extra=extra, **kwargs)

    def __repr__(self) -> str:
        return f"Dataset(uri={self.uri!r}, extra={self.extra or None!r})"


class DatasetAlias(NamedDataset):
    """A name under which a task publishes datasets that it learns of only when it runs."""

    def __init__(self, name: str, group: str = "asset") -> None:
        self.name, self.group, self.uri = name, group, ALIAS_PREFIX + name

    def __repr__(self) -> str:
        return f"DatasetAlias(name={self.name!r})"


class _Combination(BaseDataset):
    def __init__(self, *objects: BaseDataset) -> None:
        for part in objects:
            if not isinstance(part, BaseDataset):
                raise TypeError(f"A schedule on datasets can hold only datasets, not {part!r}.")
        self.objects = objects

    def members(self) -> Iterator[NamedDataset]:
        for part in self.objects:
            yield from part.members()

    def _conditions(self) -> tuple[DatasetCondition, ...]:
        return tuple(sorted((part.condition() for part in self.objects), key=repr))


class DatasetAll(_Combination):
    def condition(self) -> DatasetCondition:
        return DatasetCondition("all", of=self._conditions())


class DatasetAny(_Combination):
    def condition(self) -> DatasetCondition:
        return DatasetCondition("any", of=self._conditions())


class Metadata:
    """Yielded by a task's function, to attach `extra` to its update of a dataset."""

    def __init__(
        self,
        asset: Any = None,
        extra: dict[str, Any] | None = None,
        alias: Any = None,
        *,
        target: Any = None,
    ) -> None:
        """`target` is Airflow 2's name for the first argument."""
        if not (asset or target):
            raise TypeError("Metadata needs the dataset that it is about.")
        self.asset, self.extra, self.alias = asset or target, extra or {}, alias


def uri_of(target: Any) -> str:
    return target.uri if isinstance(target, NamedDataset) else _normal_form(target)


def _normal_form(uri: str) -> str:
    """Spellings of one address are one dataset. Credentials are not part of it."""
    if "://" not in uri or uri.startswith("x-"):
        return uri
    parts = urlsplit(uri)
    query = urlencode(sorted(parse_qsl(parts.query)))
    host = parts.netloc.rpartition("@")[2]
    parts = SplitResult(parts.scheme, host, parts.path.rstrip("/") or "/", query, "")
    if parts.scheme in REWRITTEN_SCHEMES and _has_providers():
        parts = _as_its_provider_writes(parts) or parts
    return urlunsplit(parts)


@cache
def _has_providers() -> bool:
    """Every provider brings `common`. Asking so leaves a DAG file static, unlike a discovery."""
    return PathFinder.find_spec("common", import_module("airflow.providers").__path__) is not None


def _as_its_provider_writes(parts: SplitResult) -> SplitResult | None:
    handlers = import_module("airflow_lite.sdk.providers").ProvidersManager().asset_uri_handlers
    try:
        written: SplitResult = handlers[parts.scheme](parts)
    except (KeyError, ValueError):  # Airflow 2 accepts a URI that its provider finds incomplete.
        return None
    return written
