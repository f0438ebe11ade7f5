"""The base class of the groups of `Database` methods."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any

from ..db.engine import Store
from ..errors import UsageError
from ..files.limits import MAX_RESULT_ROWS
from ..progress import Reporter

Location = str | PathLike[str]
_COUNT_PARAMETERS = ("limit", "offset", "sentences")


def to_optional_path(location: Location | None) -> Path | None:
    """Return `location` as a Path, or None if it is None or empty."""
    return Path(location) if location else None


class ApiMixin:
    """A group of `Database`'s methods. Each imports its feature on first call, to start fast."""

    _store: Store
    _reporter: Reporter

    def __init_subclass__(cls) -> None:
        """Validate the row counts of every method that takes a `limit`."""
        for name, method in list(vars(cls).items()):
            if inspect.isfunction(method) and "limit" in method.__code__.co_varnames:
                setattr(cls, name, _add_count_validation(method))


def _add_count_validation(method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap `method` to reject negative _COUNT_PARAMETERS, and cap each at RESULT_ROWS."""

    @wraps(method)
    def call_with_valid_counts(*args: Any, **kwargs: Any) -> Any:
        # Some annotations name types that are imported only for type checking.
        signature = inspect.signature(method, annotation_format=Format.STRING)
        bound = signature.bind(*args, **kwargs)
        for name in _COUNT_PARAMETERS:
            if isinstance(value := bound.arguments.get(name), int):
                if value < 0:
                    raise UsageError(f"{name} must not be negative, got {value}.")
                bound.arguments[name] = min(value, MAX_RESULT_ROWS)
        return method(*bound.args, **bound.kwargs)

    return call_with_valid_counts
