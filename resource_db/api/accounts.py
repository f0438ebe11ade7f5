"""The workbench's accounts."""

from typing import TYPE_CHECKING

from .base import ApiMixin

if TYPE_CHECKING:
    from ..db.records import Account


class AccountMethods(ApiMixin):
    def curator(self, name: str | None = None) -> str:
        """Return the name that signs decisions: `name`, FRAMELEX_CURATOR or the login name."""
        from ..curation.validation import resolve_curator

        return resolve_curator(name)

    def accounts(self) -> list[Account]:
        """Return the workbench's accounts, sorted by name."""
        from ..accounts import list_accounts

        return list_accounts(self._store)

    def add_account(self, name: str, password: str) -> Account:
        """Create the account `name` with `password`. The first account makes sign-in required."""
        from ..accounts import add_account

        return add_account(self._store, name, password)

    def set_password(self, name: str, password: str) -> None:
        """Set the `password` of the account `name`, and end its sessions."""
        from ..accounts import set_password

        set_password(self._store, name, password)

    def remove_account(self, name: str) -> None:
        """Delete the account `name` and end its sessions. Its decisions are kept."""
        from ..accounts import remove_account

        remove_account(self._store, name)

    def authenticate(self, name: str, password: str) -> Account | None:
        """Return the account `name` if `password` is correct, and None otherwise."""
        from ..accounts import authenticate

        return authenticate(self._store, name, password)

    def requires_sign_in(self) -> bool:
        """Return whether sign-in is required: from the first account until `disable_sign_in`."""
        from ..db.accounts import requires_sign_in

        return requires_sign_in(self._store)

    def disable_sign_in(self) -> None:
        """Allow the workbench to run without sign-in again, once every account is removed."""
        from ..accounts import disable_sign_in

        disable_sign_in(self._store)

    def create_session(self, account: Account) -> str:
        """Start a workbench session for an authenticated `account`, and return its secret token."""
        from ..accounts import create_session

        return create_session(self._store, account)

    def find_session_account(self, token: str) -> Account | None:
        """Return the account of the session with `token`, or None if that session has ended."""
        from ..accounts import find_session_account

        return find_session_account(self._store, token)

    def revoke_session(self, token: str) -> None:
        """End the session with `token`, if there is one."""
        from ..accounts import revoke_session

        revoke_session(self._store, token)
