"""The workbench shows every note and error, without command-line advice or server paths."""

import io
import re
import secrets
import tempfile
from pathlib import Path

import pytest

import resource_db
from resource_db.messages import Command, Markup, Message, Option, Remedy, ShellCommand
from resource_db.web.context import PageReporter
from resource_db.web.messages import render_message


@pytest.fixture
def location(sqlite_location):
    return sqlite_location


@pytest.mark.parametrize(
    ("remedy", "expected_advice"),
    [
        (t"See {Command('history')}.", " See History."),
        (t"Run {Command('upgrade')}.", " Ask the workbench’s administrator."),
        (t"Run {ShellCommand('make')}.", " Ask the workbench’s administrator."),
        (t"Give {Option('force')}.", ""),
        (
            t"Put it {Markup('between stars')}.",
            " Select the word in the sentence, and mark it as the target.",
        ),
        (t"Choose another name.", " Choose another name."),
    ],
)
def test_remedies_are_rendered_in_the_workbenchs_terms(remedy, expected_advice):
    message = Message(t"Cannot read {Path('/srv/data/list.csv')}.", Remedy(remedy))
    assert render_message(message) == f"Cannot read list.csv.{expected_advice}"


def test_unknown_word_is_accepted_with_a_warning(first):
    page = first.post("/review/Killing", word="strnagle.v", verdict="accept")
    assert page.get_class_texts("warning") == [
        "No resource knows strnagle.v. If that is a mistake, undo it in History."
    ]


def test_many_long_warnings_are_all_shown_once(create_client, trained):
    warnings = [f"`{secrets.token_hex(1000)}`" for _ in range(10)]
    client = create_client(trained)

    @client.raw.application.post("/noisy")
    def report_warnings():
        for warning in warnings:
            PageReporter().note(warning)
        return "", 303, {"Location": "/frames"}

    assert client.post("/noisy").get_class_texts("warning") == warnings
    assert client.get("/frames").get_class_texts("warning") == []


def test_example_without_a_target_gets_no_markup_advice(first):
    page = first.post("/review/Killing", word="slay.v", verdict="accept", sentence="No target.")
    assert "mark it as the target" in page.messages
    assert "stars" not in page.messages


@pytest.mark.parametrize("rows", ["Killing,slay.v,\n", "Nowhere,slay.v,accept\n"])
def test_upload_is_named_as_the_user_named_it(first, rows):
    sheet = io.BytesIO(f"frame,word,verdict\n{rows}".encode()), "my sheet.csv"
    page = first.post("/history/sheet", file=sheet)
    assert "my sheet.csv" in page.messages
    assert tempfile.gettempdir() not in page.text


def test_database_error_is_logged_and_its_path_is_not_shown(first, store, monkeypatch, caplog):
    def query_missing_table(*arguments):
        with store.connect() as connection:
            connection.exec_driver_sql("SELECT * FROM missing_table")

    monkeypatch.setattr(resource_db.Database, "requires_sign_in", query_missing_table)
    page = first.get("/")
    assert (page.status, store.name in page.text, store.name in caplog.text) == (503, False, True)


def test_pages_without_a_model_give_no_command_line_advice(create_client, db):
    client = create_client(db)
    for path in "/", "/review/Killing", "/parts/proposed/kill.v", "/roles?verb=kill&noun=zebra":
        assert "framelex " not in client.get(path).text, path


def test_templates_and_scripts_hold_no_commands():
    directory = Path(resource_db.web.__file__).parent
    paths = [*directory.glob("templates/*.html"), *directory.glob("static/*.js")]
    assert paths
    assert [path.name for path in paths if re.search(r"framelex \w", path.read_text("utf-8"))] == []
