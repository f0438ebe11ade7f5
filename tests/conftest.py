import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import resource_db
from resource_db.db.engine import Store
from tests import postgresql
from tests.samples.framenet import write_release
from tests.samples.thesaurus import write_thesaurus

IN_CI = bool(os.environ.get("CI"))

# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def skip_or_fail(requirement):
    """Skip a test that lacks a program or data set. In CI, which provides them all, fail it."""
    (pytest.fail if IN_CI else pytest.skip)(f"needs {requirement}")


class RecordingReporter(resource_db.Reporter):
    def __init__(self):
        self.messages = []

    def note(self, text):
        self.messages.append(text)


class CommandRunner:
    """Runs `framelex` as a user does, on one database."""

    def __init__(self, location):
        self.command_prefix = [sys.executable, "-m", "resource_db.cli", "--db", str(location)]

    def run(self, *arguments, **options):
        command = [*self.command_prefix, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    def __call__(self, *arguments):
        process = self.run(*arguments)
        assert process.returncode == 0, process.stderr
        return process

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)

    def error(self, *arguments):
        """Run a command that must fail without a traceback, and return its message."""
        process = self.run(*arguments)
        assert process.returncode != 0
        assert "Traceback" not in process.stderr, process.stderr
        return process.stderr


@pytest.fixture(scope="session")
def server():
    if not postgresql.find_bin_directory():
        skip_or_fail("a PostgreSQL server (initdb)")
    with closing(postgresql.Server()) as postgresql_server:
        yield postgresql_server


@pytest.fixture
def sqlite_location(tmp_path):
    return str(tmp_path / "test.db")


@pytest.fixture
def postgresql_location(server):
    return server.create_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request):
    """The location for a new database, on each engine in turn."""
    return request.getfixturevalue(f"{request.param}_location")


@pytest.fixture
def notes():
    return RecordingReporter()


@pytest.fixture
def empty_db(location, notes):
    with resource_db.open(location, create=True, report=notes) as database:
        yield database


@pytest.fixture
def store(empty_db, location):
    with closing(Store(location)) as opened_store:
        yield opened_store


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path / "sample")


@pytest.fixture
def lin(tmp_path):
    return write_thesaurus(tmp_path / "lin")


@pytest.fixture
def db(empty_db, release, lin):
    """A database with the sample FrameNet and thesaurus."""
    empty_db.import_framenet(release)
    empty_db.import_thesaurus(lin)
    return empty_db


@pytest.fixture
def framelex(location):
    return CommandRunner(location)


@pytest.fixture(scope="session")
def nltk_data():
    """The real data. CI fetches it; elsewhere `framelex fetch nltk_data` turns these tests on."""
    from resource_db.files.cache import get_cache_directory

    if not IN_CI and not (get_cache_directory() / "nltk_data").is_dir():
        skip_or_fail("the real data: run `make quickstart` first")
    return resource_db.fetch("nltk_data")


@pytest.fixture(scope="session")
def build_database(tmp_path_factory, worker_id):
    """Return a function that builds a database from commands, once for all test processes."""
    base_directory = tmp_path_factory.getbasetemp()
    directory = base_directory if worker_id == "master" else base_directory.parent

    def build(name, *commands):
        path, marker_path = directory / f"{name}.db", directory / f"{name}.done"
        with FileLock(directory / f"{name}.lock"):
            if not marker_path.exists():
                for command in commands:
                    CommandRunner(path)(*command)
                marker_path.touch()
        return str(path)

    return build


@pytest.fixture(scope="session")
def real_location(nltk_data, build_database):
    """A database as `quickstart` leaves it, which tests must not change.

    FRAMELEX_TEST_DB names one that is already built.
    """
    return os.environ.get("FRAMELEX_TEST_DB") or build_database("framelex", ["quickstart"])


@pytest.fixture(scope="session")
def real_15_location(nltk_data, build_database):
    """A database of FrameNet 1.5 alone, which tests must not change."""
    release = nltk_data / "corpora" / "framenet_v15"
    return build_database("framenet15", ["init"], ["import", "framenet", release])


@pytest.fixture(scope="session")
def real(real_location):
    with resource_db.open(real_location) as database:
        yield database


@pytest.fixture(scope="session")
def shared_data():
    """Other people's evaluation sets, which are not part of the project."""
    directory = Path(__file__).parents[2] / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("needs the evaluation sets in ../shared/data")
    return directory


def pytest_collection_modifyitems(items):
    for item in items:
        if "nltk_data" in item.fixturenames:
            item.add_marker("real")
