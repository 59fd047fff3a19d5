"""Variables. What is under a sensitive name is sent as a mask, and a mask sent back keeps it."""

from contextlib import suppress

from msgspec import UNSET, Struct, UnsetType

from airflow_lite.core.errors import UserError
from airflow_lite.core.masking import MASK
from airflow_lite.operations import configure
from airflow_lite.store.reports import searches
from airflow_lite.store.variables import VariableRecord
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Masked, Name, Ordering, Sent, Text, changes, slice_of
from airflow_lite.web.auth.guard import access, actor, requires
from airflow_lite.web.auth.permissions import CREATE, DELETE, EDIT, READ, VARIABLES
from airflow_lite.web.context import db, masker, store
from airflow_lite.web.hidden_values import hide_variable, restore_variable

_ONE = "/variables/{variable_key*}"


class Variable(Struct):
    key: str
    value: str
    description: str | None


class VariableList(Struct):
    variables: list[Variable]
    total_entries: int


class NewVariable(Sent):
    key: Name
    value: str
    description: Text | None = None


class VariableChange(Sent):
    key: str | UnsetType = UNSET
    value: str | UnsetType = UNSET
    description: Text | UnsetType | None = UNSET


@endpoint("GET /variables", requires(READ, VARIABLES))
def get_variables(query: Ordering) -> VariableList:
    """List Variables."""
    rows, total = searches.variables(db(), slice_of(query))
    return VariableList([_listed(row.key) for row in rows], total)


@endpoint("POST /variables", requires(CREATE, VARIABLES))
def post_variables(body: NewVariable) -> Variable:
    """Make a Variable, or replace one if the user may also edit them."""
    stored = None
    with suppress(UserError):  # It is new, or was encrypted with a key that is lost.
        stored = _stored(body.key).value
    value = restore_variable(body.key, body.value, stored, masker())
    record = VariableRecord(body.key, value, body.description)
    may_edit = access().may(EDIT, VARIABLES)
    configure.VARIABLES.put(store(), [record], "overwrite" if may_edit else "fail", by=actor())
    return _shown(record)


@endpoint(f"GET {_ONE}", requires(READ, VARIABLES))
def get_variable(variable_key: str) -> Variable:
    """Get a Variable."""
    return _shown(_stored(variable_key))


@endpoint(f"PATCH {_ONE}", requires(EDIT, VARIABLES))
def patch_variable(variable_key: str, query: Masked, body: VariableChange) -> Variable:
    """Change a Variable."""
    stored = _stored(variable_key)
    sent = changes(body, query.update_mask, identity=("key", variable_key))
    value = restore_variable(variable_key, sent.get("value", MASK), stored.value, masker())
    description = (sent["description"] or "") if "description" in sent else stored.description
    record = VariableRecord(variable_key, value, description)
    configure.VARIABLES.put(store(), [record], "overwrite", by=actor())
    return _shown(record)


@endpoint(f"DELETE {_ONE}", requires(DELETE, VARIABLES))
def delete_variable(variable_key: str) -> None:
    """Delete a Variable."""
    configure.VARIABLES.delete(store(), variable_key, by=actor())


def _stored(key: str) -> VariableRecord:
    return configure.VARIABLES.get(store(), db(), key)


def _listed(key: str) -> Variable:
    try:
        return get_variable(key)
    except UserError:  # One value under another key must not hide the rest.
        return Variable(key, MASK, None)


def _shown(record: VariableRecord) -> Variable:
    value = hide_variable(record.key, record.value, masker())
    return Variable(record.key, value, record.description or None)
