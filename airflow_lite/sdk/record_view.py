"""The base of the objects that show a stored row to user code."""

from datetime import datetime
from functools import cached_property
from typing import Any

from airflow_lite.sdk.stored import stand_ins
from airflow_lite.sdk.timezone import convert_to_utc


class RecordView:
    """Each field of `record` is an attribute, with dates as pendulum's. Setting one is local."""

    record: Any

    def __getattr__(self, name: str) -> Any:
        record = self.__dict__.get("record")
        if record is None or name not in record.__struct_fields__:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")
        value = getattr(record, name)
        return convert_to_utc(value) if isinstance(value, datetime) else value

    @cached_property
    def note(self) -> Any:
        """To change it, assign it and `session.merge` this."""
        return stand_ins().stored_value(self, "note")

    def _show(self, record: Any) -> None:
        for name in (*record.__struct_fields__, "note"):
            self.__dict__.pop(name, None)
        self.record = record
