"""What all the mapped classes share."""

from typing import Any, ClassVar

from sqlalchemy import Table
from sqlalchemy.orm import registry

_REGISTRY = registry()


class Model:
    """A subclass names its table, and any attributes that are not simply a column."""

    __table__: ClassVar[Table]
    __tablename__: ClassVar[str]

    def __init_subclass__(cls, *, table: Table, **properties: Any) -> None:
        cls.__tablename__ = table.name
        _REGISTRY.map_imperatively(cls, table, properties=properties)

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            if not hasattr(type(self), name):
                raise TypeError(f"{type(self).__name__} takes no argument {name!r}.")
            setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        """A row also has the methods of the class that tasks see, such as `get_uri`."""
        if name.startswith("_") or (view := self._view()) is None:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")
        return getattr(view, name)

    def _view(self) -> Any:
        return None

    def _record(self, kind: Any) -> Any:
        return kind(**{name: getattr(self, name) for name in kind.__struct_fields__})
