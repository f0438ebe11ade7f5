"""Keeping database passwords out of the messages that quote a command's arguments."""

from collections.abc import Sequence
from itertools import pairwise

from resource_db import UsageError
from resource_db.db.urls import contains_database_password

_LOCATION_PREDECESSORS = ("--db", "copy")


def reject_misplaced_passwords(arguments: Sequence[str]) -> None:
    """Raise if a location with a password is given as anything but a database's location."""
    for position, (previous, argument) in enumerate(pairwise(["", *arguments]), 1):
        is_location = previous in _LOCATION_PREDECESSORS or argument.startswith("--db=")
        if contains_database_password(argument) and not is_location:
            raise UsageError(
                f"Argument {position} is a database location with a password."
                " Only --db and `framelex copy` take one, as a postgresql:// URL."
            )
