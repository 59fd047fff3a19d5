"""Checks a name and a password, and limits how often one address may try."""

import hmac
import logging
import os
from datetime import timedelta
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

from airflow_lite.core.errors import UserError
from airflow_lite.core.limits import LONGEST_NAME
from airflow_lite.store import accounts, audit
from airflow_lite.store.accounts import Account
from airflow_lite.store.database import Store

log = logging.getLogger(__name__)

WINDOW = timedelta(minutes=5)
MOST_FAILURES_FOR_A_NAME = 10
MOST_FAILURES_IN_ALL = 100
_PROOF_KEY = os.urandom(32)
_proofs: dict[str, bytes] = {}


class TooManyAttempts(UserError):
    pass


def authenticate(store: Store, username: str, password: str, address: str) -> Account | None:
    """Failures are counted in the database, so the limit holds across processes and restarts."""
    now, username, address = store.clock(), username[:LONGEST_NAME], address[:LONGEST_NAME]
    with store.reading() as db:
        failures = accounts.failures_from(db, address, now - WINDOW)
        account, stored = accounts.find(db, username), accounts.password_hash(db, username)
    if failures[username] >= MOST_FAILURES_FOR_A_NAME or failures.total() >= MOST_FAILURES_IN_ALL:
        minutes = WINDOW // timedelta(minutes=1)
        raise TooManyAttempts(f"Too many failed attempts. Try again in {minutes} minutes.")
    if _matches(stored or _decoy_hash(), password) and account and account.is_active:
        return account
    with store.writing() as db:
        accounts.record_failure(db, address, username, now, forget_before=now - WINDOW)
        if account:  # An unknown name may be a password that was typed into the wrong field.
            audit.record(db, "login_failed", username, now, address=address)
    return None


def _matches(stored: str, password: str) -> bool:
    """A script sends its password with every call, so a right one is checked slowly only once."""
    proof = hmac.digest(_PROOF_KEY, password.encode(), "sha256")
    if hmac.compare_digest(_proofs.get(stored, b""), proof):
        return True
    if is_right := _checks_out(stored, password):
        _proofs[stored] = proof
    return is_right


def _checks_out(stored: str, password: str) -> bool:
    if not stored.startswith(accounts.BCRYPT_PREFIX):
        return check_password_hash(stored, password)
    try:
        import bcrypt
    except ImportError:  # Telling the visitor would give away that the name exists.
        log.error("A password from Airflow 1.10 cannot be checked. %s", accounts.BCRYPT_ADVICE)
        return False
    return bcrypt.checkpw(password.encode()[:72], stored.encode())  # 1.10's read only 72 bytes.


@cache
def _decoy_hash() -> str:
    """Checking against it makes an unknown name take as long as a wrong password."""
    return generate_password_hash("")
