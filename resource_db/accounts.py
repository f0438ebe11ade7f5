"""Workbench accounts and their sessions. Passwords are stored as salted scrypt hashes."""

import hashlib
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta

from werkzeug.security import check_password_hash, generate_password_hash

from .db.accounts import (
    Credentials,
    delete_account,
    delete_expired_sessions,
    delete_session,
    delete_sign_in_setting,
    find_password_stamp,
    insert_account,
    insert_session,
    list_credentials,
    update_password_hash,
)
from .db.engine import Store
from .db.records import Account
from .errors import NotFoundError, UsageError
from .messages import Command, Remedy
from .text.words import normalize

MIN_PASSWORD_LENGTH = 10
MAX_ACCOUNT_NAME_LENGTH = 64
SESSION_LIFETIME = timedelta(days=30)


def list_accounts(store: Store) -> list[Account]:
    """Return all accounts, sorted by normalized name."""
    return [_build_account(credentials) for credentials in list_credentials(store)]


def add_account(store: Store, name: str, password: str) -> Account:
    """Create an account. `name` must be unique, ignoring case."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not (normalize(name) and name.isprintable() and len(name) <= MAX_ACCOUNT_NAME_LENGTH):
        raise UsageError(
            f"An account's name is 1 to {MAX_ACCOUNT_NAME_LENGTH} printable characters."
        )
    if existing := _find_credentials(store, name):
        raise UsageError(
            f"There is already an account '{existing.name}'.",
            Remedy(t"{Command('account password')} changes its password."),
        )
    credentials = Credentials(name, _hash_password(password), _format_time(datetime.now(UTC)))
    insert_account(store, credentials)
    return _build_account(credentials)


def set_password(store: Store, name: str, password: str) -> None:
    """Change the password of the account `name`, which ends its sessions."""
    update_password_hash(store, _require_credentials(store, name).name, _hash_password(password))


def remove_account(store: Store, name: str) -> None:
    """Delete the account `name`. Sign-in remains required, even after the last one."""
    delete_account(store, _require_credentials(store, name).name)


def disable_sign_in(store: Store) -> None:
    """Allow access without signing in. Raises UsageError while accounts exist."""
    if names := [account.name for account in list_accounts(store)]:
        raise UsageError(
            f"Sign-in cannot be disabled while there are accounts: {', '.join(names)}.",
            Remedy(t"Remove each with {Command('account remove', 'NAME')} first."),
        )
    delete_sign_in_setting(store)


def authenticate(store: Store, name: str, password: str) -> Account | None:
    """Return the account `name` if `password` is correct, otherwise None."""
    credentials = _find_credentials(store, name)
    if credentials is None:
        generate_password_hash(password)  # equal timing hides which names exist
        return None
    is_valid = check_password_hash(
        credentials.password_hash, unicodedata.normalize("NFC", password)
    )
    return _build_account(credentials) if is_valid else None


def _hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise UsageError(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.")
    return generate_password_hash(unicodedata.normalize("NFC", password))


def _build_account(credentials: Credentials) -> Account:
    stamp = hashlib.sha256(credentials.password_hash.encode()).hexdigest()
    return Account(credentials.name, credentials.created_at, stamp)


def _find_credentials(store: Store, name: str) -> Credentials | None:
    for credentials in list_credentials(store):
        if normalize(credentials.name) == normalize(name):
            return credentials
    return None


def _require_credentials(store: Store, name: str) -> Credentials:
    if credentials := _find_credentials(store, name):
        return credentials
    raise NotFoundError.from_suggestions(
        "account", name, (account.name for account in list_accounts(store))
    )


def create_session(store: Store, account: Account) -> str:
    """Start a session of `account` that lasts SESSION_LIFETIME, and return its token."""
    now = datetime.now(UTC)
    token = secrets.token_urlsafe()
    delete_expired_sessions(store, _format_time(now))
    insert_session(
        store,
        account,
        token_hash=_hash_token(token),
        expires_at=_format_time(now + SESSION_LIFETIME),
    )
    return token


def find_session_account(store: Store, token: str) -> Account | None:
    """Return the account of the unexpired session `token`, or None.

    Accounts are matched by stamp, so a password change also ends a concurrently created session.
    """
    stamp = find_password_stamp(
        store, token_hash=_hash_token(token), now=_format_time(datetime.now(UTC))
    )
    return next((account for account in list_accounts(store) if account.stamp == stamp), None)


def revoke_session(store: Store, token: str) -> None:
    """End the session `token`."""
    delete_session(store, _hash_token(token))


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _format_time(time: datetime) -> str:
    return time.isoformat(timespec="seconds")
