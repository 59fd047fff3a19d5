"""Statements for every task or every second: compiled once, and run on the driver's cursor.

SQLAlchemy still writes the SQL and converts the values. What is left out is its work for each
execution, which takes several times as long as the database does for statements like these.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Dialect
from sqlalchemy.sql.compiler import SQLCompiler

Values = Mapping[str, Any]


class Prepared:
    def __init__(self, statement: Any) -> None:
        self._statement = statement
        self._forms: dict[tuple[object, ...], _Form] = {}

    def rows(self, db: Connection, **values: Any) -> list[Any]:
        """Return what a query finds. A list is the values of an `IN`, and must not be empty."""
        lists = {name: value for name, value in values.items() if isinstance(value, list)}
        for name, items in lists.items():
            # Padded to a power of two, so that there are few forms of the statement.
            values[name] = items = (items * 2)[: 1 << (len(items) - 1).bit_length()]
            values |= {f"{name}_{number}": item for number, item in enumerate(items, 1)}
        return self._form(db.dialect, values).execute(db, [values])[1]

    def first(self, db: Connection, **values: Any) -> Any | None:
        return next(iter(self.rows(db, **values)), None)

    def write(self, db: Connection, rows: Sequence[Values]) -> int:
        """Execute for each row, all of which have the same keys. Return how many matched."""
        return self._form(db.dialect, rows[0]).execute(db, rows)[0] if rows else 0

    def _form(self, dialect: Dialect, values: Values) -> "_Form":
        key = (dialect.name, *values)
        if key not in self._forms:
            self._forms[key] = _Form(self._statement, dialect, values)
        return self._forms[key]


class _Form:
    """A statement for one kind of database and one set of parameters."""

    def __init__(self, statement: Any, dialect: Dialect, example: Values) -> None:
        compiled: SQLCompiler = statement.compile(dialect=dialect, column_keys=list(example))
        whole = compiled.construct_expanded_state(dict(example))
        self._sql, self._order = whole.statement, whole.positiontup
        self._constants = {k: v for k, v in whole.parameters.items() if k not in example}
        for column in compiled.insert_prefetch:
            self._constants[column.key] = column.default.arg  # type: ignore[union-attr]
        self._writers: dict[str, Any] = dict(whole.processors)  # Those of the lists.
        for bind, name in compiled.bind_names.items():
            convert = bind.type.dialect_impl(dialect).bind_processor(dialect)
            if convert and not bind.expanding:
                self._writers[name] = convert
        self._dialect = dialect
        self._columns = dict(getattr(statement, "selected_columns", {}).items())
        self._row: Any = namedtuple("Row", self._columns, rename=True)  # type: ignore[misc]
        self._readers: list[tuple[int, Callable[[Any], Any]]] | None = None

    def execute(self, db: Connection, rows: Sequence[Values]) -> tuple[int, list[Any]]:
        """Return the number of rows that matched, and the rows that were found."""
        parameters = list(map(self._parameters, rows))
        try:
            cursor = db.connection.cursor()
            if len(parameters) == 1:
                cursor.execute(self._sql, parameters[0])
            else:
                cursor.executemany(self._sql, parameters)
            return cursor.rowcount, self._read(cursor) if self._columns else []
        except BaseException as error:  # As for any statement: wrapped, and a dead line dropped.
            is_drivers = isinstance(error, db.dialect.loaded_dbapi.Error)
            db._handle_dbapi_exception(error, self._sql if is_drivers else None, None, None, None)

    def _read(self, cursor: Any) -> list[Any]:
        if self._readers is None:  # They may depend on the types that the server reports.
            dialect, kinds = self._dialect, (column.type for column in self._columns.values())
            self._readers = [
                (index, convert)
                for index, (kind, found) in enumerate(zip(kinds, cursor.description, strict=True))
                if (convert := kind.dialect_impl(dialect).result_processor(dialect, found[1]))
            ]
        rows = list(map(list, cursor.fetchall()))
        for index, convert in self._readers:
            for row in rows:
                if row[index] is not None:
                    row[index] = convert(row[index])
        return list(map(self._row._make, rows))

    def _parameters(self, row: Values) -> Any:
        values = {**self._constants, **row}
        for name, convert in self._writers.items():
            if values[name] is not None:
                values[name] = convert(values[name])
        return values if self._order is None else [values[name] for name in self._order]
