"""The rule for the names that users give to Variables, Connections and pools."""

from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LONGEST_NAME


def check_name(name: str, what: str) -> None:
    if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
        raise UserError(f"The name of a {what} must have 1 to {LONGEST_NAME} printable characters.")
