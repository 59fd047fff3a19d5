"""What an operator's `get_openlineage_facets_*` returns, so that a module which has one loads."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class OperatorLineage:
    inputs: list[Any] = field(default_factory=list)
    outputs: list[Any] = field(default_factory=list)
    run_facets: dict[str, Any] = field(default_factory=dict)
    job_facets: dict[str, Any] = field(default_factory=dict)
