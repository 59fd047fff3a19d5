"""Gathers what hooks say they have read and written, for the readers that plugins register."""

import json
from dataclasses import dataclass, field
from functools import cache, partialmethod
from typing import Any

from airflow_lite.sdk.configuration import conf
from airflow_lite.sdk.datasets import Asset
from airflow_lite.sdk.logging_mixin import LoggingMixin
from airflow_lite.sdk.plugins import plugins
from airflow_lite.sdk.providers import ProvidersManager


@dataclass
class AssetLineageInfo:
    asset: Asset
    count: int
    context: Any
    """The hook that reported it."""

    @property
    def dataset(self) -> Asset:
        return self.asset


@dataclass
class ExtraLineageInfo:
    key: str
    value: Any
    count: int
    context: Any


@dataclass
class HookLineage:
    inputs: list[AssetLineageInfo] = field(default_factory=list)
    outputs: list[AssetLineageInfo] = field(default_factory=list)
    extra: list[ExtraLineageInfo] = field(default_factory=list)


class _Tally(LoggingMixin):
    """Counts how often each hook has reported each thing, up to a limit of different ones."""

    def __init__(self, setting: str, default: int) -> None:
        super().__init__()
        self.entries: dict[tuple[int, str], Any] = {}
        self._setting, self._limit = setting, conf.getint("lineage", setting, fallback=default)

    def note(self, entry: Any, *identity: Any) -> None:
        key = id(entry.context), json.dumps(identity, default=str, skipkeys=True)
        if key in self.entries:
            self.entries[key].count += 1
        elif len(self.entries) < self._limit:
            self.entries[key] = entry
            if len(self.entries) == self._limit:
                self.log.warning("[lineage] %s is reached. No more is collected.", self._setting)


class HookLineageCollector(LoggingMixin):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._inputs = _Tally("max_assets_per_collector", 100)
        self._outputs = _Tally("max_assets_per_collector", 100)
        self._extra = _Tally("max_extras_per_collector", 200)
        # Providers replace the methods of a collector that lacks this name or the one above.
        self._extra_counts = self._extra

    def create_asset(
        self,
        *,
        scheme: str | None = None,
        uri: str | None = None,
        name: str | None = None,
        group: str | None = None,
        asset_kwargs: dict[str, Any] | None = None,
        asset_extra: dict[str, Any] | None = None,
    ) -> Asset | None:
        """Without a URI or a name, the provider of `scheme` builds it from `asset_kwargs`."""
        try:
            if uri or name:
                return Asset(name, uri, group=group, extra=asset_extra)
            factory = ProvidersManager().asset_factories[scheme or ""]
            asset: Asset = factory(**asset_kwargs or {}, extra=asset_extra)
        except Exception as error:  # A hook has done its work, whatever becomes of its report.
            self.log.debug("No asset can be made for the scheme %r: %r", scheme, error)
            return None
        return asset

    def add_input_asset(self, context: Any, *args: Any, **kwargs: Any) -> None:
        """Takes the arguments of `create_asset`."""
        self._add(self._inputs, context, args, kwargs)

    def add_output_asset(self, context: Any, *args: Any, **kwargs: Any) -> None:
        self._add(self._outputs, context, args, kwargs)

    def _add(self, tally: _Tally, context: Any, args: Any, kwargs: dict[str, Any]) -> None:
        names = ("scheme", "uri", "name", "group", "asset_kwargs", "asset_extra")
        if asset := self.create_asset(**dict(zip(names, args, strict=False)), **kwargs):
            tally.note(AssetLineageInfo(asset, 1, context), asset.uri, asset.name, asset.extra)

    def add_extra(self, context: Any, key: str, value: Any) -> None:
        if key and value:
            self._extra.note(ExtraLineageInfo(key, value, 1, context), key, value)

    @property
    def collected_assets(self) -> HookLineage:
        tallies = self._inputs, self._outputs, self._extra
        return HookLineage(*(list(tally.entries.values()) for tally in tallies))

    @property
    def has_collected(self) -> bool:
        return self.collected_assets != HookLineage()

    def _add_dataset(
        self,
        side: str,
        context: Any,
        scheme: str | None = None,
        uri: str | None = None,
        dataset_kwargs: dict[str, Any] | None = None,
        dataset_extra: dict[str, Any] | None = None,
    ) -> None:
        add = getattr(self, f"add_{side}_asset")
        add(context, scheme, uri, asset_kwargs=dataset_kwargs, asset_extra=dataset_extra)

    # Airflow 2's names.
    add_input_dataset = partialmethod(_add_dataset, "input")
    add_output_dataset = partialmethod(_add_dataset, "output")
    collected_datasets = collected_assets


class NoOpCollector(HookLineageCollector):
    """What hooks get while no plugin has a reader, so that they pay for no provider's factory."""

    def _add(self, *args: Any, **kwargs: Any) -> None:
        pass

    add_extra = _add


@cache
def get_hook_lineage_collector() -> HookLineageCollector:
    is_read = plugins().concern_every_try and plugins().offered("hook_lineage_readers")
    return HookLineageCollector() if is_read else NoOpCollector()


class HookLineageReader(LoggingMixin):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)

    @property
    def lineage_collector(self) -> HookLineageCollector:
        # Asked for late: a plugin may make its reader before the plugin itself is defined.
        return get_hook_lineage_collector()

    def retrieve_hook_lineage(self) -> HookLineage:
        return self.lineage_collector.collected_assets
