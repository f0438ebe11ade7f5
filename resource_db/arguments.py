"""Validation and coercion of the arguments that callers pass."""

from collections.abc import Collection, Iterable
from enum import StrEnum

from .errors import NotFoundError, UsageError
from .text.words import normalize


def parse_enum[E: StrEnum](enum_type: type[E], name: str) -> E:
    """Return the member of `enum_type` with the value `name`, ignoring case."""
    try:
        return enum_type(name.lower())
    except ValueError:
        description = enum_type.__name__.lower()
        raise UsageError(
            f"The {description} must be one of {', '.join(enum_type)}, not '{name}'."
        ) from None


def resolve_name(description: str, query: str, names: Collection[str]) -> str:
    """Return the item of `names` that matches `query`, preferring an exact match.

    Raises NotFoundError, in which `description` is the type of the name, such as "frame".
    """
    if query in names:
        return query
    for name in sorted(names):
        if normalize(name) == normalize(query):
            return name
    raise NotFoundError.from_suggestions(description, query, names)


def to_name_list(names: str | Iterable[str]) -> list[str]:
    """Return `names` as a list. A single string is one name, not a sequence of characters."""
    return [names] if isinstance(names, str) else list(names)
