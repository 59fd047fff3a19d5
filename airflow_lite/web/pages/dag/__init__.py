"""The pages of one DAG."""
