"""The manual's examples run, and its reference pages match the code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import resource_db
from docs import generate_reference
from resource_db.db.tables import list_tables
from tests.samples.whole import VIEWS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE_PATTERN = re.compile(r"^```(sh|python|sql)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def find_examples(page):
    """Return the language and the code of each runnable block of `page`."""
    return EXAMPLE_PATTERN.findall(page.read_text("utf-8"))


@pytest.mark.parametrize("page", list(filter(find_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, real_location, tmp_path, monkeypatch):
    database_path = shutil.copy(real_location, tmp_path / "framelex.db")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRAMELEX_DB", str(database_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    namespace = {}
    for language, code in find_examples(page):
        if language == "sh":
            process = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert process.returncode == 0, code + process.stderr
        elif language == "python":
            exec(code, namespace)
        else:
            with resource_db.open() as db:
                assert db.sql(code).columns
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("file_name", generate_reference.REFERENCES)
def test_reference_page_is_up_to_date(file_name):
    actual = (ROOT / "docs" / file_name).read_text("utf-8")
    assert actual == generate_reference.generate_page(file_name), "run `make docs`"


def test_schema_page_lists_every_table_and_view_column(sqlite_location):
    text = (ROOT / "docs" / "database.md").read_text("utf-8")
    diagram_names = set(re.findall(r"\w+", text.split("```")[1]))
    assert {table.name for table in list_tables()} <= diagram_names
    with resource_db.open(sqlite_location, create=True) as db:
        for view in VIEWS:
            columns = ", ".join(db.sql(f"SELECT * FROM {view}").columns)
            assert re.search(rf"^\| `{view}` .* {columns} \|$", text, re.MULTILINE), view


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_have_targets(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
