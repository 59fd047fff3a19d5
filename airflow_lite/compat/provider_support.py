"""Small things that providers ask of Airflow."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, Self

from lazy_object_proxy import Proxy

from airflow_lite.core.requests import FindDatasetEvents
from airflow_lite.sdk.backend import ask
from airflow_lite.sdk.callables import determine_kwargs
from airflow_lite.sdk.datasets import ALIAS_PREFIX, Asset

IS_AT_LEAST = True
"""The answer to each of a provider's questions about the version of Airflow."""


SERIALIZERS = {
    name: Proxy(partial(import_module, name)) for name in ("pickle", "dill", "cloudpickle")
}
"""What `@task.docker` may send its arguments with. Each is imported when it is first used."""


def is_venv_installed() -> bool:
    """Environments are made with Python's own `venv`, so there is nothing to install."""
    return True


@dataclass
class KeywordParameters:
    """Those of some keyword arguments that a function takes."""

    kwargs: Mapping[str, Any]

    @classmethod
    def determine(
        cls, func: Callable[..., Any], args: Collection[Any], kwargs: Mapping[str, Any]
    ) -> Self:
        return cls(determine_kwargs(func, args, kwargs))

    def unpacking(self) -> Mapping[str, Any]:
        return self.kwargs


def expand_alias_to_assets(alias_name: Any, *, session: Any = None) -> list[Asset]:
    """Return the assets that have been published under an alias."""
    alias = ALIAS_PREFIX + getattr(alias_name, "name", alias_name)
    uris = dict.fromkeys(event.uri for event in ask(FindDatasetEvents(uri=alias)))
    return [Asset(uri=uri) for uri in uris]


@dataclass
class AssetAliasDetails:
    """Providers' `assets` modules import this and the next, which only identify something."""

    id: str | None = None


@dataclass
class AssetDetails(AssetAliasDetails):
    name: str | None = None
    uri: str | None = None
