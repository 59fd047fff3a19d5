"""Sessions are rows in the database, so signing out voids every copy of the cookie."""

import secrets
from dataclasses import dataclass

from flask import Flask, current_app, session
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from airflow_lite.store import accounts, audit
from airflow_lite.store.accounts import Account
from airflow_lite.web.auth.tokens import digest
from airflow_lite.web.context import db, store


@dataclass
class SignedIn(UserMixin):  # type: ignore[misc]
    account: Account
    id: str
    """The session's token."""


def install(app: Flask) -> None:
    manager = LoginManager(app)
    manager.session_protection = None
    manager.user_loader(_load)


def current_account() -> Account | None:
    return current_user.account if current_user.is_authenticated else None


def begin(account: Account) -> None:
    token, now = secrets.token_urlsafe(32), store().clock()
    with store().writing() as writer:
        until = now + current_app.permanent_session_lifetime
        accounts.begin_session(writer, account, digest(token), now, until)
        audit.record(writer, "login", account.username, now)
    session.clear()
    session.permanent = True
    login_user(SignedIn(account, token))


def end() -> None:
    with store().writing() as writer:
        accounts.end_session(writer, digest(current_user.id))
    logout_user()
    session.clear()


def _load(token: str) -> SignedIn | None:
    account = accounts.of_session(db(), digest(token), store().clock())
    return SignedIn(account, token) if account else None
