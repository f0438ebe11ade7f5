"""Each failure prints one message and leaves the database unchanged."""

import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import resource_db
from tests import postgresql
from tests.conftest import CommandRunner
from tests.db.contents import read_all_rows
from tests.samples.thesaurus import write_thesaurus

FAILING_CLEANUP_SCRIPT = """
from sqlalchemy.engine.default import DefaultDialect
from resource_db.cli import main

def rollback(*_):
    raise KeyboardInterrupt

def terminate(*_):
    raise SystemError("half-way")

DefaultDialect.do_rollback = rollback
DefaultDialect.do_terminate = terminate
main()
"""


@pytest.fixture(scope="module")
def large_thesaurus(tmp_path_factory):
    """A thesaurus whose import takes query batches."""
    words = [f"w{number}" for number in range(6000)]
    entries = {word: dict.fromkeys(words[:200], 0.5) for word in words}
    return write_thesaurus(tmp_path_factory.mktemp("large") / "large", {"N": entries})


def start_partial_import(location, large_thesaurus):
    """Start importing `large_thesaurus`, and return the process once it has staged some rows."""
    command = [*CommandRunner(location).command_prefix, "import", "thesaurus", large_thesaurus]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    staged_rows_query = (
        "SELECT 1 FROM thesaurus_word w, resource r WHERE r.id = w.resource_id AND name IS NULL"
    )
    with resource_db.open(location) as db:
        while not db.sql(staged_rows_query, limit=1).rows:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.005)
    return process


def test_user_errors_name_their_cause(db, framelex, tmp_path):
    assert "Did you mean Killing" in framelex.error("frame", "Kiling")
    assert "Did you mean kill.v" in framelex.error("lu", "kil.v")
    assert "absent: no such file" in framelex.error("import", "framenet", tmp_path / "absent")
    assert "only reads" in framelex.error("sql", "DELETE FROM frame")
    assert "Did you mean" in framelex.error("neighbours", "kill.v")


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://user:hunter2@/db?host={directory}",
        "postgres://user@/db?host={directory}&password=hunter2",
        "postgresql://user:a@hunter2@/db?host={directory}",
        "postgresql://user:hunter2/db?host={directory}",
        "postgresql:/user:hunter2@nowhere/db",
        "user:hunter2@nowhere/db",
        "mysql://user:hunter2@/db",
        "host=nowhere password=hunter2",
    ],
)
def test_password_is_never_printed(url, tmp_path):
    message = CommandRunner(url.format(directory=tmp_path)).error("info")
    assert message.startswith("Error: ")
    assert "hunter2" not in message


def test_sigint_rolls_back_import(db, location, large_thesaurus):
    before = read_all_rows(location)
    process = start_partial_import(location, large_thesaurus)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert read_all_rows(location) == before


def test_cleanup_error_after_sigint_is_suppressed(sqlite_location):
    CommandRunner(sqlite_location)("init")
    command = [sys.executable, "-c", FAILING_CLEANUP_SCRIPT, "--db", sqlite_location, "info"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (130, "")


def test_server_shutdown_during_import_rolls_back(server, large_thesaurus):
    with closing(postgresql.Server()) as private_server:
        location = private_server.create_database()
        resource_db.open(location, create=True).close()
        process = start_partial_import(location, large_thesaurus)
        private_server.stop()
        message = process.communicate()[1]
        private_server.start()
        assert process.returncode == 1
        assert message.splitlines()[-1].startswith("Error: Database postgresql://")
        with resource_db.open(location) as db:
            assert db.info() == []
            assert db.import_thesaurus(large_thesaurus).resource.details["entries"] == 6000


def test_full_disk_rolls_back_import(sqlite_location, lin, large_thesaurus):
    framelex = CommandRunner(sqlite_location)
    framelex("init")
    framelex("import", "thesaurus", lin)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**23, 2**23))

    result = framelex.run("import", "thesaurus", large_thesaurus, preexec_fn=limit_file_size)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(f"Error: Database {sqlite_location}: disk")
    assert [row["name"] for row in framelex.json("info")] == ["lin"]
    assert framelex.json("neighbors", "kill.v")[0]["neighbor"] == "murder"


def test_read_only_directory_is_reported(tmp_path):
    # Root ignores file permissions unless it drops this capability.
    command_prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    framelex = CommandRunner(tmp_path / "framelex.db")
    framelex.command_prefix[:0] = command_prefix
    tmp_path.chmod(0o555)
    assert "must be able to write" in framelex.error("init")
    tmp_path.chmod(0o755)


def test_stdout_write_errors_print_no_traceback(sqlite_location):
    framelex = CommandRunner(sqlite_location)
    framelex("init")
    query = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 99999) SELECT * FROM n"
    )
    command = [*framelex.command_prefix, "sql", query, "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"i\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "Error: Cannot write: No space left on device.\n",
    )


def test_lookups_and_decisions_import_no_heavy_library(sqlite_location, release, lin):
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
        db.import_thesaurus(lin)
    lookups = ["lu", "kill.v"], ["frame", "Killing"], ["sentences"], ["neighbors", "kill.v"]
    for arguments in *lookups, ["accept", "Killing", "slayer.n", "--curator", "first"]:
        command = [
            sys.executable,
            "-X",
            "importtime",
            *CommandRunner(sqlite_location).command_prefix[1:],
        ]
        log = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True)
        imported_modules = {line.split("|")[-1].strip() for line in log.stderr.splitlines()}
        assert "typer" in imported_modules
        assert not imported_modules & {"numpy", "rich", "alembic", "lxml", "sqlalchemy.orm"}
