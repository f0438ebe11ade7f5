"""Framelex: expand a FrameNet and score semantic roles, on SQLite or PostgreSQL."""

from typing import TYPE_CHECKING

from .api import Database, open, upgrade
from .api.resources import fetch
from .errors import (
    CancelledError,
    FetchError,
    FramelexError,
    InputError,
    NotFoundError,
    StoreError,
    UsageError,
)
from .progress import CancellableReporter, Reporter
from .roles.records import Scoring

if TYPE_CHECKING:
    from .framenet.overlay.records import Choice, Example, NewElement, StaleStateError

__all__ = [
    "CancellableReporter",
    "CancelledError",
    "Choice",
    "Database",
    "Example",
    "FetchError",
    "FramelexError",
    "InputError",
    "NewElement",
    "NotFoundError",
    "Reporter",
    "Scoring",
    "StaleStateError",
    "StoreError",
    "UsageError",
    "fetch",
    "open",
    "upgrade",
]


def __getattr__(name: str) -> object:
    """Import the curation records on first use: a look-up does not need them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .framenet.overlay import records

    return getattr(records, name)
