"""Hands `import airflow` to airflow-lite."""
