"""What a task's process does: run a try, render its fields, or call callbacks."""

from airflow_lite.sdk.execution.callbacks import run_callback
from airflow_lite.sdk.execution.lifecycle import Try, render

__all__ = ["Try", "render", "run_callback"]
