"""Oversized files and arguments, a full disk, and escape codes give a result or one clean error."""

import gzip
import os
import pty
import resource
import subprocess
import sys
import zipfile

import pytest
from openpyxl import Workbook

import resource_db
from tests.conftest import CommandRunner
from tests.samples import whole

HUGE_LIMIT = 10**20
ADDRESS_SPACE_BYTES = 768 * 2**20
# The arguments that precede `limit`, for the API methods that list.
LISTING_ARGUMENTS = {
    "assign": ["kill.v"],
    "examples": ["Killing", "kill.v"],
    "exemplars": [],
    "fillers": ["arrest", "A0"],
    "gaps": ["stories"],
    "history": [],
    "nearest_frames": ["Killing"],
    "neighbors": ["kill.v"],
    "propose": ["Killing"],
    "prospects": [],
    "search": ["kill"],
    "sentence_frames": ["The wolf killed a deer."],
    "sentences": [],
    "similar_words": ["kill.v"],
    "sql": ["SELECT 1"],
}


@pytest.fixture
def command(sqlite_location, release, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with resource_db.open(sqlite_location, create=True) as db:
        db.import_framenet(release)
    return CommandRunner(sqlite_location)


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE_BYTES, ADDRESS_SPACE_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def write_wide_workbook(path, last_cell):
    """Write a review sheet of one verdict, then 20,000 rows with `last_cell` in column XFD."""
    template = path.with_name("template.xlsx")
    workbook = Workbook()
    workbook.active.append(["frame", "word", "verdict"])
    workbook.active.append(["Killing", "zap.v", "accept"])
    workbook.save(template)
    rows = "".join(f'<row r="{n}"><c r="XFD{n}" {last_cell}</row>' for n in range(3, 20_003))
    with (
        zipfile.ZipFile(template) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            content = source.read(name).decode()
            target.writestr(name, content.replace("</sheetData>", f"{rows}</sheetData>"))
    return path


def test_formatted_empty_cells_cost_no_memory(command, tmp_path):
    path = write_wide_workbook(tmp_path / "wide.xlsx", 's="0"/>')
    result = command.run("import", "decisions", path, "--curator", "first", preexec_fn=cap_memory)
    assert result.returncode == 0, result.stderr
    assert [row["lu"] for row in command.json("history")] == ["zap.v"]


def test_workbook_past_the_cell_limit_is_refused(command, tmp_path):
    path = write_wide_workbook(tmp_path / "wide.xlsx", "><v>1</v></c>")
    result = command.run("import", "decisions", path, preexec_fn=cap_memory)
    assert result.returncode == 1
    assert "limit of 25,000,000 cells" in result.stderr


@pytest.mark.parametrize("kind", ["decisions", "corpus"])
def test_gzip_past_the_expansion_limit_is_refused(command, tmp_path, kind):
    member = gzip.compress(b"Killing,zap.v,accept\n" * 750_000)
    path = tmp_path / "sheet.csv.gz"
    path.write_bytes(gzip.compress(b"frame,word,verdict\n") + member * 10)
    result = command.run("import", kind, path, preexec_fn=cap_memory)
    assert result.returncode == 1
    assert "expands past the limit" in result.stderr


@pytest.mark.parametrize("row_count", [1, 5000])
def test_xlsx_on_a_full_disk_is_one_error(tmp_path, row_count):
    # With one row the workbook overflows; with more, openpyxl's temporary file does.
    script = f"""
import resource, sys
from pathlib import Path
from resource_db import UsageError
from resource_db.files import table_writer, xlsx
resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))
try:
    table_writer.save_records(Path("out.xlsx"), ["word"], [{{"word": "slay.v"}}] * {row_count})
except UsageError as error:
    sys.exit(str(error))
"""
    arguments = [sys.executable, "-c", script]
    result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr == f"Cannot write {tmp_path / 'out.xlsx'}: File too large.\n"
    assert list(tmp_path.iterdir()) == []


def test_api_accepts_any_limit(empty_db, tmp_path):
    whole.populate_database(empty_db, tmp_path)
    for name, arguments in LISTING_ARGUMENTS.items():
        method = getattr(empty_db, name)
        assert method(*arguments, limit=HUGE_LIMIT) == method(*arguments, limit=10_000), name
        with pytest.raises(resource_db.UsageError, match="limit must not be negative, got -1"):
            method(*arguments, limit=-1)
    assert empty_db.propose("Killing", limit=1, sentences=HUGE_LIMIT)
    assert empty_db.history(limit=1, offset=HUGE_LIMIT) == []


def test_command_accepts_any_limit(command):
    assert command.json("sql", "SELECT 1 AS n", "--limit", HUGE_LIMIT) == [{"n": 1}]


def test_errors_and_notes_escape_control_characters(command, tmp_path):
    path = tmp_path / "table\x1b[2J.csv"
    path.write_bytes("verb,role,noun\nwhip,\x1b[31mA1,crème\n".encode("cp1252"))
    message = command.error("import", "triples", path, "--name", "triples")
    assert "\x1b" not in message
    assert r"'\x1b[31mA1'" in message
    assert r"table\x1b[2J.csv is not UTF-8" in message


def test_csv_on_a_terminal_escapes_control_characters(command):
    controller, terminal = pty.openpty()
    query = "SELECT 'a\x1b[2Jb' AS text"
    subprocess.run(
        [*command.command_prefix, "sql", query, "--format", "csv"], stdout=terminal, check=True
    )
    os.close(terminal)
    with os.fdopen(controller, "rb") as output:
        assert [output.readline(), output.readline()] == [b"text\r\n", b"a\\x1b[2Jb\r\n"]
