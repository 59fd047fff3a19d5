"""What providers ask of Airflow, and the lineage and metrics that they report to it."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

from lazy_object_proxy import Proxy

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
class HookLineage:
    inputs: list[Any] = field(default_factory=list)
    outputs: list[Any] = field(default_factory=list)
    extra: list[Any] = field(default_factory=list)


def _discard(*args: Any, **kwargs: Any) -> None:
    return None


class NoOpCollector:
    """No lineage is gathered from hooks, since nothing here would read it."""

    has_collected = False
    add_input_asset = add_output_asset = add_extra = create_asset = staticmethod(_discard)
    add_input_dataset = add_output_dataset = staticmethod(_discard)

    @property
    def collected_assets(self) -> HookLineage:
        return HookLineage()


get_hook_lineage_collector: Callable[[], NoOpCollector] = NoOpCollector


class Stats:
    """There is no StatsD client, so metrics from user code go nowhere."""

    incr = decr = gauge = timing = staticmethod(_discard)

    @staticmethod
    def timer(*args: Any, **kwargs: Any) -> nullcontext[None]:
        return nullcontext()
