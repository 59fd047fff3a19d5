"""Days as templates write them."""

from datetime import datetime, timedelta


def ds_add(ds: str, days: int) -> str:
    """Add days to a date written as 2024-01-31."""
    if not days:
        return str(ds)
    return (datetime.strptime(str(ds), "%Y-%m-%d") + timedelta(days)).strftime("%Y-%m-%d")
