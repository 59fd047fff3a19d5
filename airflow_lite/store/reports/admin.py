"""Lists of what users configure, for the pages. Nothing here is decrypted."""

from sqlalchemy import select

from airflow_lite.store.database import Db
from airflow_lite.store.reports.paging import Listing, Page, contains
from airflow_lite.store.tables import connection, variable


def connections(db: Db, search: str, page: Page) -> Listing:
    each = connection.c
    searched = (each.conn_id, each.conn_type, each.host, each.description)
    query = select(*searched, each.port, each.login, each.schema).where(contains(searched, search))
    return page.read(db, query.order_by(each.conn_id))


def variables(db: Db, search: str, page: Page) -> Listing:
    searched = (variable.c.key, variable.c.description)
    query = select(*searched).where(contains(searched, search))
    return page.read(db, query.order_by(variable.c.key))
