"""Gives airflow-lite's classes and functions the import paths that Airflow has for them."""

AIRFLOW_VERSION = "3.4.1"
"""What `airflow.__version__` says. Provider packages choose their imports by it."""
