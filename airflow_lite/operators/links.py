"""Extra links: buttons on a task's page that lead elsewhere."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from airflow_lite.sdk.dag_run import dag_page


class BaseOperatorLink(ABC):
    operators: ClassVar[list[type]] = []
    """The operator classes that a plugin adds this link to."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The text of the button."""

    @abstractmethod
    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        """Called in the task's process once the operator has executed."""


class TriggerDagRunLink(BaseOperatorLink):
    name = "Triggered DAG"

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        return dag_page(operator.trigger_dag_id, operator.trigger_run_id)


class ExternalDagLink(BaseOperatorLink):
    name = "External DAG"

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        return dag_page(operator.external_dag_id)
