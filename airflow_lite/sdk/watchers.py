"""Asset watchers: triggers that update an asset when something happens outside."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from airflow_lite.core.spec import WatcherSpec
from airflow_lite.sdk.datasets import Asset, BaseDataset
from airflow_lite.sdk.masking import masker
from airflow_lite.sdk.xcom_codec import encode


@dataclass
class AssetWatcher:
    name: str
    trigger: Any

    def __post_init__(self) -> None:
        if not getattr(self.trigger, "fires_for_each_event", False):
            raise ValueError(
                f"The trigger of the watcher {self.name!r} must be a BaseEventTrigger. "
                "Any other would fire again and again for as long as its condition holds."
            )


def watchers_of(schedule: BaseDataset | None) -> tuple[WatcherSpec, ...]:
    assets = [each for each in schedule.members() if isinstance(each, Asset)] if schedule else []
    return tuple(dict.fromkeys(spec for asset in assets for spec in _specs(asset)))


def _specs(asset: Asset) -> Iterator[WatcherSpec]:
    for watcher in asset.watchers:
        path, arguments = watcher.trigger.serialize()
        text = encode(arguments)
        if masker().value(json.loads(text)) != json.loads(text):
            raise ValueError(
                f"The arguments of the watcher {watcher.name!r} hold a secret, and are stored "
                "unencrypted with the DAG. Give the trigger the id of a Connection instead."
            )
        yield WatcherSpec(watcher.name, asset.uri, path, text, asset.aliases)
