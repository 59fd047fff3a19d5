"""Lists of what users configure, for the pages. Nothing here is decrypted."""

from sqlalchemy import or_, select

from airflow_lite.store.database import Db
from airflow_lite.store.reports.paging import Listing, Page
from airflow_lite.store.tables import connection, variable


def connections(db: Db, search: str, page: Page) -> Listing:
    each = connection.c
    searched = (each.conn_id, each.conn_type, each.host, each.description)
    query = select(*searched, each.port, each.login, each.schema)
    query = query.where(or_(*(column.icontains(search, autoescape=True) for column in searched)))
    return page.read(db, query.order_by(each.conn_id))


def variables(db: Db, search: str, page: Page) -> Listing:
    searched = (variable.c.key, variable.c.description)
    matches = or_(*(column.icontains(search, autoescape=True) for column in searched))
    return page.read(db, select(*searched).where(matches).order_by(variable.c.key))
