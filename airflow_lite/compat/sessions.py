"""Airflow's ways to get a database session. SQLAlchemy is loaded when the first is opened."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from typing import Any

from lazy_object_proxy import Proxy

from airflow_lite.sdk.callables import parameters_of

NEW_SESSION: Any = None


def _orm() -> Any:
    return import_module("airflow_lite.compat.orm.session")


Session: Any = Proxy(lambda: _orm().scoped)
"""Calling it gives the session of this thread."""


def __getattr__(name: str) -> Any:
    if name == "engine":
        return _orm().own_store().engine
    raise AttributeError(name)


@contextmanager
def create_session(scoped: bool = True) -> Iterator[Any]:
    """Commit at the end of the block, or roll back if it raises."""
    session = Session() if scoped else _orm().UserSession()
    try:
        yield session
        session.commit()
    finally:
        session.close()


def provide_session(func: Callable[..., Any]) -> Callable[..., Any]:
    """Fill the parameter `session`, unless the caller does."""
    parameters = parameters_of(func)
    if "session" not in parameters.names and not parameters.takes_any_kwargs:
        raise ValueError(f"@provide_session needs {func.__name__}() to take `session`.")

    @wraps(func)
    def with_session(*args: Any, **kwargs: Any) -> Any:
        if kwargs.get("session") is not None or "session" in parameters.positional[: len(args)]:
            return func(*args, **kwargs)
        with create_session() as session:
            return func(*args, **kwargs | {"session": session})

    return with_session


def release(session: Any) -> None:
    """Call before a change that is made elsewhere, and would wait for this session's locks."""
    if session is not None:
        session.commit()


@provide_session
def merge_conn(conn: Any, session: Any = NEW_SESSION) -> None:
    """Store a Connection, unless one with its id exists."""
    if session.query(type(conn)).filter_by(conn_id=conn.conn_id).first() is None:
        session.add(conn)
        session.commit()
