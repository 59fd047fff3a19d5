"""The HTTP operator under its first name."""

from airflow.providers.http.operators.http import HttpOperator


class SimpleHttpOperator(HttpOperator):
    """It has every argument that it had, and its tasks still show this name."""
