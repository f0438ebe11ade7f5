"""Tables as spreadsheets save them and people type them, and tables written for spreadsheets.

LibreOffice made the files in `libreoffice/` from `ratings.fods`, with
`soffice --headless --convert-to FORMAT ratings.fods` for each of these formats:

    xlsx  xls  ods
    'csv:Text - txt - csv (StarCalc):59,34,1'      (semicolons, Windows-1252)
    'txt:Text - txt - csv (StarCalc):9,34,65535'   (tabs, UTF-16)
"""

import csv
import io
import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from resource_db import InputError, UsageError
from resource_db.files import limits
from resource_db.files.table_reader import read_json_rows, read_table, read_words
from resource_db.files.table_writer import save_records, write_records
from resource_db.roles.formats.triples import read_counted_rows

LIBREOFFICE = Path(__file__).parent / "libreoffice"
FIRST_SHEET = [
    ("sauté", "œuf", 6.5, "the chef’s word – “rare”"),
    ("stir", "soup", 4.0, "thick, hot\nor cold; thin"),
]


def read_ratings(path, reporter=None):
    table = read_table(path, ["verb", "noun", "rating"], ["comment"], reporter=reporter)
    return [
        (
            row.require_text("verb"),
            row.require_text("noun"),
            row.parse_number("rating"),
            row.cells["comment"],
        )
        for row in table.rows
    ]


def write_workbook(path, sheets, hidden=()):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.active = len(sheets) - 1
    workbook.save(path)
    return path


@pytest.fixture
def write_text(tmp_path):
    def write(text):
        (tmp_path / "input.txt").write_text(text, "utf-8")
        return tmp_path / "input.txt"

    return write


@pytest.mark.parametrize(
    ("name", "encoding_name"), [("ratings.csv", "Windows-1252"), ("ratings.txt", "UTF-16")]
)
def test_libreoffice_text_files(notes, name, encoding_name):
    assert read_ratings(LIBREOFFICE / name, notes) == FIRST_SHEET
    assert notes.messages == [f"{name} is not UTF-8, and was read as {encoding_name}."]


def test_every_visible_sheet_is_read(notes):
    expected = [*FIRST_SHEET, ("whip", "crème", 3.0, "")]
    assert read_ratings(LIBREOFFICE / "ratings.xlsx", notes) == expected
    assert notes.messages == [
        "The sheet 'Instructions' of ratings.xlsx was skipped:"
        " no column is headed verb, noun, rating."
    ]


@pytest.mark.parametrize("name", ["ratings.xls", "ratings.ods"])
def test_other_workbook_formats_name_the_remedy(name):
    with pytest.raises(InputError, match=r"workbook; save it as \.xlsx or CSV"):
        read_ratings(LIBREOFFICE / name)


def test_import_decisions_reads_visible_sheets_only(db, tmp_path):
    header = ["frame", "word", "verdict"]
    sheets = {
        "Old": [header, ["Killing", "zap.v", "reject"]],
        "Killing": [header, ["Killing", "zap.v", "accept"]],
        "Giving": [header, ["Giving", "rob.v", "reject"]],
    }
    path = write_workbook(tmp_path / "sheet.xlsx", sheets, hidden=["Old"])
    decisions = db.import_decisions(path, "first")
    assert [(row.lu, row.verdict) for row in decisions] == [
        ("zap.v", "accept"),
        ("rob.v", "reject"),
    ]


def test_error_names_the_sheet(tmp_path):
    header = ["verb", "noun", "rating", "comment"]
    sheets = {"A": [header, ["eat", "cake", 5]], "B": [header, [], ["eat", "pie", "high"]]}
    with pytest.raises(InputError, match="sheet 'B', line 3: the rating 'high'"):
        read_ratings(write_workbook(tmp_path / "ratings.xlsx", sheets))


def test_word_list_spans_sheets(tmp_path):
    sheets = {"Old": [["nab.v"]], "Verbs": [["slay.v"]], "Nouns": [["slayer.n"]]}
    path = write_workbook(tmp_path / "words.xlsx", sheets, hidden=["Old"])
    assert read_words(path) == ["slay.v", "slayer.n"]


@pytest.mark.parametrize("separator", ["\t", ",", ";", ", "])
@pytest.mark.parametrize(
    "rows",
    [
        ['eat|cake|5|"', "eat|pie|4", 'eat|tart|3|"'],
        ['eat|"cake|5|', "eat|pie|4|", 'eat|tart"|3|'],
        ['"eat|cake|5|', 'eat"|tart|3|'],
        ['eat|"cake|5|', 'eat|tart|3|nice"'],
        ['eat|cake|5|"nice', 'eat|tart"|3|'],
        ['eat|cake|5|"nice', 'eat|tart|3|a 12" one'],
    ],
)
def test_stray_quotes_never_merge_rows(write_text, separator, rows):
    text = "\n".join(["verb|noun|rating|comment", "eat|bun|1|", *rows]).replace("|", separator)
    with pytest.raises(InputError, match=r"line 3: .*quot"):
        list(read_table(write_text(text), ["verb", "noun", "rating"]).rows)


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
def test_multiline_prose_is_one_cell(write_text, delimiter):
    comment = "sweet, soft; light\nround, flat, thin, or thick; hot; cold; warm"
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(
        [["verb", "noun", "rating", "comment"], ["eat", "cake", 5, comment]]
    )
    assert read_ratings(write_text(stream.getvalue())) == [("eat", "cake", 5, comment)]


@pytest.mark.parametrize(
    "comment", ['"eat" is too strong', 'a 12" cake', '"eat" or "devour"', '"a" "b']
)
def test_quotes_typed_inside_a_cell_are_kept(write_text, comment):
    path = write_text(f"verb\tnoun\trating\tcomment\neat\tcake\t5\t{comment}\n")
    assert read_ratings(path) == [("eat", "cake", 5, comment)]


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [("Occurrences", "500", 500), ("sentence_id", "500", 1), ("source", "BNC", 1)],
)
def test_count_column(write_text, notes, heading, cell, expected):
    path = write_text(f"verb,role,noun,{heading}\ncut,A1,bread,{cell}\n")
    assert [count for _, count in read_counted_rows(path, {}, notes)] == [expected]


def test_unknown_count_heading_is_refused(empty_db, write_text):
    with pytest.raises(InputError, match="line 2: the column 'Anzahl' holds numbers"):
        empty_db.import_triples(write_text("verb,role,noun,Anzahl\ncut,A1,bread,500\n"))
    assert empty_db.info() == []


def test_json_keys_match_in_any_case(write_text):
    path = write_text('[{"FRAME": "Killing", "Lemma": "zap", "Part of speech": "v"}]')
    [row] = read_json_rows(path, {"word": ["lemma"], "pos": ["part of speech"]})
    assert (row.get("frame"), row.parse_word()) == ("Killing", "zap.v")
    with pytest.raises(InputError, match="two keys are named 'word'"):
        read_json_rows(write_text('[{"word": "zap.v", "Word": "nab.v"}]'), {})


@pytest.mark.parametrize(
    "text",
    [
        "word,pos\nslay.v,v\nU.N. envoy.n,\n",
        "word,Part of speech\nslay,verb\nU.N. envoy,NOUN\n",
        "slay.verb\nU.N. envoy.noun\n",
    ],
)
def test_word_list_parts_of_speech(write_text, text):
    assert read_words(write_text(text)) == ["slay.v", "U.N. envoy.n"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nab.v\nslay.v zap.v nuke.v\n", "line 2: 'slay.v zap.v nuke.v' is more than one word"),
        ("nab.v\nslay.v, zap.v\n", "line 2: 'zap.v' follows 'slay.v'"),
        ('nab.v\n"slay.v\nzap.v"\n', "(?s)line 2: .* is more than one word"),
        ("word,pos\nslay.v,n\n", "line 2: 'slay.v' is not of the part of speech 'n'"),
        ("word,pos\nslay,vreb\n", "line 2: 'vreb' is not a part of speech"),
    ],
)
def test_word_list_errors_name_the_line(write_text, text, message):
    with pytest.raises(InputError, match=message):
        read_words(write_text(text))


CELL_PIECES = [*',;\t"\n\x1b\uffff=é', "a", "_x000A_", "_x0041_", "'"]
CELLS = st.lists(st.sampled_from(CELL_PIECES)).map(lambda pieces: f"<{''.join(pieces)}>")


@pytest.mark.parametrize("output_format", ["csv", "tsv", "xlsx"])
@given(cells=st.lists(CELLS, min_size=3, max_size=3))
def test_written_cells_are_read_back(tmp_path_factory, output_format, cells):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{output_format}"
    record = dict(zip("abc", cells, strict=True))
    save_records(path, list(record), [record], force=True)
    assert [row.cells for row in read_table(path, list(record)).rows] == [record]


def test_long_csv_cell_is_read_back(tmp_path):
    save_records(tmp_path / "long.csv", ["text"], [{"text": "x" * 200_000}])
    [row] = read_table(tmp_path / "long.csv", ["text"]).rows
    assert len(row.require_text("text")) == 200_000


def test_csv_file_has_a_byte_order_mark(tmp_path):
    save_records(tmp_path / "words.csv", ["word"], [{"word": "purée"}])
    assert (tmp_path / "words.csv").read_bytes() == "word\npurée\n".encode("utf-8-sig")


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384], ids=["ascii", "astral"])
def test_xlsx_refuses_to_truncate_a_cell(tmp_path, text):
    with pytest.raises(UsageError, match="Row 2 has a cell of 32,768 characters"):
        save_records(tmp_path / "long.xlsx", ["text"], [{"text": text}])
    assert list(tmp_path.iterdir()) == []


def test_xlsx_row_limit_counts_the_header(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXCEL_ROWS", 3)
    save_records(tmp_path / "full.xlsx", ["n"], [{"n": 1}] * 2)
    with pytest.raises(UsageError, match="holds 3 rows"):
        save_records(tmp_path / "over.xlsx", ["n"], [{"n": 1}] * 3)


def test_json_has_null_for_non_finite_numbers():
    stream = io.StringIO()
    write_records(stream, "json", ["a", "b"], [{"a": math.inf, "b": [{"c": math.nan}, 1.5]}])
    assert json.loads(stream.getvalue()) == [{"a": None, "b": [{"c": None}, 1.5]}]
