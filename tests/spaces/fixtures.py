"""Fixtures that the tests of corpora and spaces share."""

from contextlib import closing

import pytest

import resource_db
from resource_db.db.engine import Store
from tests.samples.corpus import write_corpus, write_parsed


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    """Redirect the disk cache to a temporary directory, and return that directory."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "framelex" / "derived"


@pytest.fixture
def sqlite_db(sqlite_location, notes):
    """Yield an empty SQLite database, for behaviour that does not depend on the engine."""
    with resource_db.open(sqlite_location, create=True, report=notes) as database:
        yield database


@pytest.fixture
def sqlite_store(sqlite_db, sqlite_location):
    with closing(Store(sqlite_location)) as store:
        yield store


@pytest.fixture
def text_path(tmp_path):
    return write_corpus(tmp_path / "stories.txt")


@pytest.fixture
def conllu_path(tmp_path):
    return write_parsed(tmp_path / "parsed.conllu")


@pytest.fixture
def write_file(tmp_path):
    """Return a function that writes text or bytes to a temporary file and returns its path."""

    def write_content(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_content
