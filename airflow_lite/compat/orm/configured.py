"""The models of what users configure: Variables, Connections and pools."""

from typing import Any

from sqlalchemy.ext.hybrid import hybrid_property

from airflow_lite.compat.orm.base import Model
from airflow_lite.compat.orm.store import own_store
from airflow_lite.compat.sessions import provide_session
from airflow_lite.core.admission import UNLIMITED
from airflow_lite.core.spec import DEFAULT_POOL
from airflow_lite.core.states import TaskState
from airflow_lite.sdk import connection, variable
from airflow_lite.sdk.masking import mask_secret
from airflow_lite.store import pools, tables


def _encrypted(name: str, flag: str, secret_name: Any) -> Any:
    """An attribute in the clear over the column `_<name>`. In a query it is the column itself."""

    def read(row: Any) -> str | None:
        text = getattr(row, f"_{name}")
        if text and getattr(row, flag):
            text = own_store().cipher.open(text, f"The {name} of {row!r}")
        mask_secret(text, secret_name(row))
        return text  # type: ignore[no-any-return]

    def write(row: Any, text: str | None) -> None:
        mask_secret(text, secret_name(row))
        setattr(row, f"_{name}", own_store().cipher.seal(str(text)) if text else text)
        setattr(row, flag, bool(text))

    read.__name__ = name
    return hybrid_property(read, write, expr=lambda model: getattr(model, f"_{name}"))


class Variable(Model, table=tables.variable, _val=tables.variable.c.val):
    val = _encrypted("val", "is_encrypted", lambda row: row.key or "")

    def __repr__(self) -> str:
        return f"<Variable {self.key}>"

    def _view(self) -> Any:
        return variable.Variable

    def get_val(self) -> Any:
        return self.val

    def set_val(self, value: str) -> None:
        self.val = value


_conn = tables.connection.c


class Connection(Model, table=tables.connection, _password=_conn.password, _extra=_conn.extra):
    FIELDS = (
        *("conn_id", "conn_type", "description", "host", "login", "password", "schema", "port"),
        "extra",
    )
    password = _encrypted("password", "is_encrypted", lambda row: None)
    extra = _encrypted("extra", "is_extra_encrypted", lambda row: "extra")

    def __repr__(self) -> str:
        return str(self.conn_id)

    def _view(self) -> Any:
        return connection.Connection(**{name: getattr(self, name) for name in self.FIELDS})

    def set_password(self, value: str | None) -> None:
        self.password = value

    def set_extra(self, value: str | None) -> None:
        self.extra = value

    def parse_from_uri(self, uri: str) -> None:
        parsed = connection.Connection(self.conn_id, description=self.description, uri=uri)
        for name in self.FIELDS:
            setattr(self, name, getattr(parsed, name))


class Pool(Model, table=tables.slot_pool):
    DEFAULT_POOL_NAME = DEFAULT_POOL

    def __repr__(self) -> str:
        return str(self.pool)

    @staticmethod
    @provide_session
    def get_pools(session: Any = None) -> Any:
        return session.query(Pool).all()

    @staticmethod
    @provide_session
    def get_pool(pool_name: str, session: Any = None) -> Any:
        return session.query(Pool).filter_by(pool=pool_name).first()

    @staticmethod
    def get_default_pool(session: Any = None) -> Any:
        return Pool.get_pool(DEFAULT_POOL, session=session)

    @staticmethod
    @provide_session
    def create_or_update_pool(
        name: str,
        slots: int,
        description: str | None = None,
        include_deferred: bool = False,
        session: Any = None,
    ) -> Any:
        pools.put(
            session.connection(), pools.PoolRecord(name, slots, description, include_deferred)
        )
        session.commit()
        return session.query(Pool).populate_existing().filter_by(pool=name).one()

    @staticmethod
    @provide_session
    def delete_pool(name: str, session: Any = None) -> Any:
        deleted = Pool.get_pool(name, session=session)
        pools.remove(session.connection(), name)
        session.commit()
        return deleted

    def _slots_in(self, *states: TaskState) -> int:
        with own_store().reading() as db:
            return sum(pools.slots_in_state(db, state).get(self.pool, 0) for state in states)

    def running_slots(self, session: Any = None) -> int:
        return self._slots_in(TaskState.RUNNING)

    def queued_slots(self, session: Any = None) -> int:
        return self._slots_in(TaskState.QUEUED)

    def scheduled_slots(self, session: Any = None) -> int:
        return self._slots_in(TaskState.SCHEDULED)

    def deferred_slots(self, session: Any = None) -> int:
        return self._slots_in(TaskState.DEFERRED)

    def occupied_slots(self, session: Any = None) -> int:
        deferred = self.deferred_slots() if self.include_deferred else 0
        return self._slots_in(TaskState.RUNNING, TaskState.QUEUED) + deferred

    used_slots = running_slots

    def open_slots(self, session: Any = None) -> float:
        return float("inf") if self.slots == UNLIMITED else self.slots - self.occupied_slots()
