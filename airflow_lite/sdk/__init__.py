"""What DAG authors touch. `compat` gives these modules Airflow's import paths."""
