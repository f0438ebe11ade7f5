"""Queries on accounts and their sessions. Times are ISO 8601 in UTC, and compare as text."""

from typing import NamedTuple

from sqlalchemy import delete, exists, insert, or_, select, update

from ..text.words import normalize
from .engine import Store
from .records import Account
from .tables.accounts import account, account_session
from .tables.resources import setting

# Present once an account has been removed, so that removing the last one grants no access.
SIGN_IN_SETTING = "sign_in_required"


class Credentials(NamedTuple):
    name: str
    password_hash: str
    created_at: str


def list_credentials(store: Store) -> list[Credentials]:
    rows = store.fetch_rows(select(account).order_by(account.c.folded_name))
    return [Credentials(row.name, row.password_hash, row.created_at) for row in rows]


def insert_account(store: Store, credentials: Credentials) -> None:
    with store.write() as connection:
        connection.execute(
            insert(account).values(
                folded_name=normalize(credentials.name),
                name=credentials.name,
                password_hash=credentials.password_hash,
                created_at=credentials.created_at,
            )
        )


def update_password_hash(store: Store, name: str, password_hash: str) -> None:
    statement = update(account).where(account.c.name == name)
    with store.write() as connection:
        connection.execute(statement.values(password_hash=password_hash))


def delete_account(store: Store, name: str) -> None:
    """Delete the account `name` and its sessions. Sign-in remains required."""
    with store.write() as connection:
        connection.execute(delete(account).where(account.c.name == name))
        connection.execute(delete(setting).filter_by(name=SIGN_IN_SETTING))
        connection.execute(insert(setting).values(name=SIGN_IN_SETTING, value="true"))


def requires_sign_in(store: Store) -> bool:
    """Return whether an account exists, or existed since sign-in was last disabled."""
    has_accounts = exists().select_from(account)
    has_setting = exists().where(setting.c.name == SIGN_IN_SETTING)
    return bool(store.fetch_rows(select(or_(has_accounts, has_setting)))[0][0])


def delete_sign_in_setting(store: Store) -> None:
    with store.write() as connection:
        connection.execute(delete(setting).filter_by(name=SIGN_IN_SETTING))


def insert_session(store: Store, account: Account, *, token_hash: str, expires_at: str) -> None:
    with store.write() as connection:
        connection.execute(
            insert(account_session).values(
                token_hash=token_hash,
                folded_name=normalize(account.name),
                password_stamp=account.stamp,
                expires_at=expires_at,
            )
        )


def find_password_stamp(store: Store, *, token_hash: str, now: str) -> str | None:
    """Return the `Account.stamp` that an unexpired session was created with."""
    query = select(account_session.c.password_stamp).where(
        account_session.c.token_hash == token_hash, account_session.c.expires_at > now
    )
    rows = store.fetch_rows(query)
    return rows[0].password_stamp if rows else None


def delete_session(store: Store, token_hash: str) -> None:
    with store.write() as connection:
        connection.execute(delete(account_session).filter_by(token_hash=token_hash))


def delete_expired_sessions(store: Store, now: str) -> None:
    with store.write() as connection:
        connection.execute(delete(account_session).where(account_session.c.expires_at <= now))
