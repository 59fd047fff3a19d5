"""Runs Airflow 1.10, 2 and 3 DAG files unchanged."""

__version__ = "0.1.0"
