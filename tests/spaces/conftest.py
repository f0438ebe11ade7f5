from contextlib import closing

import pytest

import resource_db
from resource_db.db.engine import Store
from tests.samples.corpus import write_corpus, write_parsed


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """The folder of derived files, apart from the user's."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "framelex" / "derived"


@pytest.fixture
def lite(sqlite_location, notes):
    """An empty database on SQLite alone, for what does not depend on the engine."""
    with resource_db.open(sqlite_location, create=True, report=notes) as database:
        yield database


@pytest.fixture
def lite_store(lite, sqlite_location):
    with closing(Store(sqlite_location)) as opened:
        yield opened


@pytest.fixture
def text(tmp_path):
    return write_corpus(tmp_path / "stories.txt")


@pytest.fixture
def parsed(tmp_path):
    return write_parsed(tmp_path / "parsed.conllu")


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written
