"""Paths and URLs: what each opens, and that no message contains a password."""

import stat
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

import resource_db
from resource_db import FramelexError, StoreError, UsageError
from resource_db.cli.passwords import reject_misplaced_passwords
from resource_db.db.engine import Store
from resource_db.db.urls import build_sqlite_uri, parse_location
from tests.conftest import CommandRunner

# The host of each is a directory without a server.
LOCATIONS = [
    "postgresql://user:alpha omega@/db?host={host}",
    "postgresql://user:alpha@omega@/db?host={host}",
    "postgresql://user:alpha@/omega?x@/db&host={host}",
    "postgresql:///db?host={host}&password=alpha&omega=1",
    "postgresql://user:5432/db?password=alpha@/omega?host={host}",
    "postgresql//user:alpha omega@/db?host={host}",
    "jdbc:postgresql:///db?host={host}&password=alpha omega",
    "host={host} password='alpha omega'",
    "password = 'alpha omega' host={host}",
]


@pytest.mark.parametrize("template", LOCATIONS)
def test_errors_contain_no_part_of_a_password(template, sqlite_location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    location = template.format(host=tmp_path.parent)
    with resource_db.open(sqlite_location, create=True) as db:
        for operation in (
            resource_db.open,
            lambda target: resource_db.open(target, create=True),
            resource_db.upgrade,
            db.copy,
            db.backup,
            lambda target: reject_misplaced_passwords(["import", "corpus", target]),
            lambda target: reject_misplaced_passwords(["score", f"--input={target}"]),
        ):
            with pytest.raises(FramelexError) as raised:
                operation(location)
            assert "alpha" not in str(raised.value)
            assert "omega" not in str(raised.value)


def test_command_refuses_a_misplaced_url_without_quoting_it(sqlite_location):
    message = CommandRunner(sqlite_location).error("info", "postgresql://user:s3cret@/db")
    assert "Argument 4 is a database location" in message
    assert "s3cret" not in message


def test_only_misplaced_locations_are_refused():
    url = "postgresql://user:s3cret@/db"
    reject_misplaced_passwords(["--db", url, "copy", url])
    reject_misplaced_passwords([f"--db={url}", "search", "note: a@b", "the password = x"])
    with pytest.raises(UsageError):
        reject_misplaced_passwords(["backup", url])


@pytest.mark.parametrize(
    "path", [r"C:\Users\a@b\x.db", "C:/Users/a@b/x.db", r"\\server@SSL\share\x.db", "a@b/x.db"]
)
def test_at_sign_in_a_path_is_no_url(path):
    url = parse_location(path)
    assert (url.drivername, url.database) == ("sqlite", path)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"\\server\share\a b.db", "file:////server/share/a%20b.db?mode=rw"),
        (r"C:\a#1\x.db", "file:///C:/a%231/x.db?mode=rw"),
    ],
)
def test_windows_uri_has_no_authority(path, expected):
    assert build_sqlite_uri(PureWindowsPath(path), "rw") == expected


def test_path_with_uri_delimiters_opens(tmp_path):
    path = tmp_path / "a?b#c%41 é@.db"
    resource_db.open(path, create=True).close()
    assert path.exists()


def test_copies_are_readable_by_their_owner_only(empty_db, tmp_path):
    empty_db.copy(tmp_path / "copy.db")
    empty_db.backup(tmp_path / "backup.db")
    for name in "copy.db", "backup.db":
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


def test_keyword_connection_string_creates_no_file():
    with pytest.raises(StoreError, match="postgresql://"), closing(Store("dbname=a password=b")):
        pass
