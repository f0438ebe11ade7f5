"""Parsing a database location. No error here quotes it, since it may contain a password."""

import os
import re
from pathlib import PurePath
from urllib.parse import quote

from sqlalchemy import URL, exc, make_url

from ..errors import StoreError

_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_URL = re.compile(r"\s*[\w+]{2,}:/|[^/@:]+:[^@]+@|postgres\w*/+[^/:]*:.*@|.*://", re.IGNORECASE)
_PASSWORD_PARAMETER = re.compile(r"(^|[\s?&;])(ssl)?password\s*=", re.IGNORECASE)
_POSTGRESQL_START = re.compile(
    r"\s*(--[\w-]+=)?((jdbc:)?postgres[\w+]*:?/|(host|hostaddr|port|dbname|user|password)\s*=)",
    re.IGNORECASE,
)
_MALFORMED_URL = (
    "The database URL is malformed. Write postgresql://USER:PASSWORD@HOST/NAME,"
    " with any @ in the password as %40."
)


def is_connection_string(location: str) -> bool:
    """Return whether `location` is a URL or libpq's `keyword=value` text, even a malformed one."""
    if _WINDOWS_PATH.match(location):
        return False
    return bool(_URL.match(location) or _PASSWORD_PARAMETER.search(location))


def contains_database_password(argument: str) -> bool:
    """Return whether `argument`, which is any text, is a PostgreSQL location with a password."""
    if not (start := _POSTGRESQL_START.match(argument)):
        return False
    has_user_information = re.search(r":.*@", argument[start.end() :])
    return bool(has_user_information or re.search(r"password\s*=", argument, re.IGNORECASE))


def parse_location(location: str) -> URL:
    """Return the URL of a SQLite file's path or of a `postgresql://` location."""
    if not is_connection_string(location):
        return URL.create("sqlite", database=location)
    try:
        url = make_url(location)
    except exc.ArgumentError, ValueError:
        url = None
    if url is None:  # Raised outside the handler, whose exception quotes the location.
        raise StoreError(_MALFORMED_URL)
    if url.get_backend_name() in ("postgresql", "postgres"):
        if _has_split_password(location, url):
            raise StoreError(_MALFORMED_URL)
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or not url.database:
        raise StoreError("The database must be a SQLite file's path or a postgresql:// URL.")
    return url


def _has_split_password(location: str, url: URL) -> bool:
    """Return whether an unescaped character may have put part of the password in another field."""
    if "@" in f"{url.host}{url.database}":
        return True
    if url.password is not None and re.search(r"://[^:]*:[^@]*@.*@", location):
        return True
    if "password" not in url.query:
        return bool(re.search(r"[?&]password=.*@", location))
    from psycopg.pq import Conninfo

    return not set(url.query) <= {option.keyword.decode() for option in Conninfo.get_defaults()}


def build_sqlite_uri(path: PurePath, mode: str) -> str:
    """Return SQLite's URI of the absolute `path`.

    `Path.as_uri` makes a UNC path's server the URI's authority, which SQLite refuses.
    """
    quoted_path = quote(os.fsencode(path.as_posix()), safe="/:")
    root = "" if quoted_path.startswith("/") else "/"
    return f"file://{root}{quoted_path}?mode={mode}"
