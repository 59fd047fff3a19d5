"""The caller's own API tokens."""

from datetime import datetime
from typing import Annotated

from flask import request
from msgspec import Meta, Struct

from airflow_lite.store import api_tokens
from airflow_lite.web.api.endpoints import endpoint
from airflow_lite.web.api.shapes import Name, Sent, shaped
from airflow_lite.web.auth import tokens
from airflow_lite.web.auth.guard import actor, signed_in
from airflow_lite.web.auth.permissions import Refused
from airflow_lite.web.context import db, store


class Token(Struct):
    name: str
    created_at: datetime
    expires_at: datetime | None


class FreshToken(Token):
    token: str


class TokenList(Struct):
    tokens: list[Token]
    total_entries: int


class NewToken(Sent):
    name: Name
    days: Annotated[int, Meta(ge=1, le=tokens.MOST_DAYS)] | None = None


@endpoint("GET /tokens", signed_in)
def get_tokens() -> TokenList:
    """List your tokens."""
    found = [shaped(Token, record) for record in api_tokens.all_tokens(db(), actor())]
    return TokenList(found, len(found))


@endpoint("POST /tokens", signed_in)
def post_token(body: NewToken) -> FreshToken:
    """Make a token, which is shown only this once. It needs your password, not another token."""
    if request.authorization is None or request.authorization.type != "basic":
        raise Refused("A token cannot make another. Send your name and password.")
    record, secret = tokens.create(store(), actor(), body.name, body.days, by=actor())
    return shaped(FreshToken, record, token=secret)


@endpoint("DELETE /tokens/{name*}", signed_in)
def delete_token(name: str) -> None:
    """Revoke one of your tokens."""
    tokens.revoke(store(), actor(), name, by=actor())
