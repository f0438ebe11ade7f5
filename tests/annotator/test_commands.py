"""The annotator's commands, run in this process so that PyTorch is imported once."""

import json

import pytest
from typer.testing import CliRunner

from resource_db.cli.root import app

TEXT = "The hunter killed a wolf. The banker arrested a doctor."


@pytest.fixture
def run_command(trained_path, single_thread):
    def run(*arguments):
        result = CliRunner().invoke(app, ["--db", str(trained_path), *arguments])
        assert result.exit_code == 0, result.exception
        return result

    return run


def test_json_has_the_documented_keys(run_command):
    rows = json.loads(run_command("annotate", TEXT, "--format", "json").stdout)
    first = next(row for row in rows if row["is_lu"])
    assert list(first)[:9] == (
        ["sentence", "start", "stop", "lemma", "pos", "frame", "probability", "is_lu", "elements"]
    )
    assert list(first["elements"][0]) == ["fe", "start", "stop", "text", "probability", "pt", "gf"]


def test_table_stops_at_the_limit(run_command):
    result = run_command("annotate", TEXT, "--limit", "2")
    assert "[The hunter]Killer [a wolf]Victim" in result.stdout
    assert "banker" not in result.stdout
    assert "These are the first 2" in result.stderr


def test_evaluation_and_unchanged_training(run_command):
    assert "FE spans, exact F1" in run_command("evaluate", "annotator").stdout
    assert "Nothing changed" in run_command("train-annotator").stderr
    assert run_command("annotate", TEXT, "--format", "xml").stdout.endswith(
        "</fullTextAnnotation>\n"
    )
