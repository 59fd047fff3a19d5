"""Keeps the stored DAGs in step with the dags folder."""
