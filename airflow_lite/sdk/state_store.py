"""Values that outlive a try: those of one task instance, and those of one asset."""

import json
from datetime import timedelta
from typing import Any

from airflow_lite.config.settings import current_settings
from airflow_lite.core.records import InstanceKey
from airflow_lite.core.requests import ChangeState, GetState
from airflow_lite.sdk.backend import ask, awaitable
from airflow_lite.sdk.datasets import Asset

NEVER_EXPIRE = timedelta.max


class StateStore:
    def __init__(self, ti: Any) -> None:
        self._ti = ti

    @property
    def _owner(self) -> InstanceKey | str:
        raise NotImplementedError

    def get(self, key: str, default: Any = None) -> Any:
        text = ask(GetState(self._owner, key))
        return default if text is None else json.loads(text)

    def set(self, key: str, value: Any) -> None:
        self._change(key, _as_json(key, value))

    def delete(self, key: str) -> None:
        self._change(key)

    def clear(self) -> None:
        self._change(None)

    aget, aset, adelete, aclear = map(awaitable, ("get", "set", "delete", "clear"))

    def _change(
        self, key: str | None, text: str | None = None, seconds: float | None = None
    ) -> None:
        launch = self._ti.launch
        token = launch.token if launch and not launch.test_mode else None
        ask(ChangeState(self._owner, key, text, seconds, token))


class TaskStateStore(StateStore):
    """It is kept through retries, and is deleted by a clear or with its run."""

    @property
    def _owner(self) -> InstanceKey:
        key: InstanceKey = self._ti.record.key
        return key

    def set(self, key: str, value: Any, *, retention: timedelta | None = None) -> None:
        if retention is None:
            retention = timedelta(days=current_settings().state_retention_days) or NEVER_EXPIRE
        seconds = None if retention == NEVER_EXPIRE else retention.total_seconds()
        self._change(key, _as_json(key, value), seconds)


class AssetStateStore(StateStore):
    """Indexed by one of the task's inlets and outlets. With only one, that can be left out."""

    def __init__(self, ti: Any, assets: list[Any] | None = None) -> None:
        super().__init__(ti)
        given = assets or (*ti.task.inlets, *ti.task.outlets)
        self._assets = list(dict.fromkeys(each for each in given if isinstance(each, Asset)))

    def __getitem__(self, asset: Asset) -> "AssetStateStore":
        for known in self._assets:
            if asset.uri == known.uri or asset.name == known.name:
                return AssetStateStore(self._ti, [known])
        raise KeyError(f"{asset!r} is not among the task's inlets and outlets.")

    @property
    def _owner(self) -> str:
        if len(self._assets) != 1:
            raise ValueError(
                f"The task has {len(self._assets)} assets as inlets and outlets. "
                "Name one of them: asset_state_store[asset]."
            )
        return self._assets[0].uri


def _as_json(key: str, value: Any) -> str:
    if value is None:
        raise ValueError(f"The state {key!r} cannot be None. Delete it instead.")
    return json.dumps(value, allow_nan=False)
