"""A task that does nothing, for joining and grouping others."""

from typing import Any

from airflow_lite.sdk.operator import BaseOperator


class EmptyOperator(BaseOperator):
    ui_color = "#e8f7e4"
    inherits_from_empty_operator = True

    def execute(self, context: Any) -> None:
        pass


class DummyOperator(EmptyOperator):
    """The name before Airflow 2.3."""
