"""Airflow 2's stable REST API. Each module of `resources` declares the endpoints of one kind."""
