"""Optimistic locking: a form carries the log's state token, and a stale one is refused."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from flask import abort

from ..errors import UsageError
from ..framenet.overlay.records import StaleStateError
from .context import get_field, get_integer_field
from .messages import render_message

BLIND_CONFLICT_MESSAGE = "Meanwhile another curator decided on this word. Nothing was logged."


@contextmanager
def require_state_token(is_blind: bool = False) -> Iterator[int]:
    """Yield the form's state token, and convert a StaleStateError to status 409.

    A missing or malformed token raises UsageError. With `is_blind`, the 409 response does not
    reveal the other curator's verdict.
    """
    text = get_field("state_token")
    if not re.fullmatch(r"[0-9]+", text):
        raise UsageError(
            f"state_token must be a non-negative integer, got {text!r}. Reload the page."
        )
    try:
        yield get_integer_field("state_token")
    except StaleStateError as error:
        explanation = BLIND_CONFLICT_MESSAGE if is_blind else render_message(error.message)
        abort(HTTPStatus.CONFLICT, f"{explanation} Check the current state, then try again.")
