"""What a task's process does: run a try, render its fields, or call callbacks."""

from airflow_lite.sdk.execution.callbacks import run_callback
from airflow_lite.sdk.execution.lifecycle import Try, render
from airflow_lite.sdk.execution.warming import precompile, warm_up

__all__ = ["Try", "precompile", "render", "run_callback", "warm_up"]
