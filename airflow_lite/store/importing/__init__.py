"""Copies what an Apache Airflow database holds. Every step can be repeated."""
