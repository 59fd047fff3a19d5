"""The rule for the names that users give to Variables, Connections and pools."""

from airflow_lite.core.errors import UserError

LONGEST = 250


def check_name(name: str, what: str) -> None:
    if not name.strip() or len(name) > LONGEST or not name.isprintable():
        raise UserError(f"The name of a {what} must have 1 to {LONGEST} printable characters.")
