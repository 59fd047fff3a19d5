"""Airflow's models, mapped onto our tables for the DAG files that query them."""
