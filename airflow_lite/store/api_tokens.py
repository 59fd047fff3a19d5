"""API tokens. Only their hashes are stored."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, insert, or_, select

from airflow_lite.store.accounts import Account
from airflow_lite.store.columns import columns_of
from airflow_lite.store.database import Db
from airflow_lite.store.tables import account, api_token

token = api_token.c


class TokenRecord(NamedTuple):
    username: str
    name: str
    created_at: datetime
    expires_at: datetime | None


def add(db: Db, owner: Account, record: TokenRecord, token_hash: str) -> None:
    row = {"account_id": owner.id, "token_hash": token_hash, "name": record.name}
    db.execute(
        insert(api_token), row | {"created_at": record.created_at, "expires_at": record.expires_at}
    )


def all_tokens(db: Db, username: str | None = None) -> list[TokenRecord]:
    query = select(account.c.username, token.name, token.created_at, token.expires_at)
    query = query.join_from(api_token, account).order_by(account.c.username, token.name)
    if username is not None:
        query = query.where(account.c.username == username)
    return [TokenRecord(*row) for row in db.execute(query)]


def remove(db: Db, owner: Account, name: str) -> bool:
    is_it = (token.account_id == owner.id) & (token.name == name)
    return bool(db.execute(delete(api_token).where(is_it)).rowcount)


def owner_of(db: Db, token_hash: str, now: datetime) -> Account | None:
    query = select(*columns_of(account, Account)).join_from(account, api_token)
    is_valid = account.c.is_active & or_(token.expires_at.is_(None), token.expires_at > now)
    row = db.execute(query.where(token.token_hash == token_hash, is_valid)).first()
    return Account(*row) if row else None
